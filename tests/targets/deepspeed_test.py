"""Runs the exported config in DeepSpeed's engine, as one process on the CPU."""

import json
import os
import re
import tempfile
import unittest

os.environ.update(DS_ACCELERATOR="cpu", GLOO_SOCKET_IFNAME="lo", LOCAL_RANK="0", RANK="0", WORLD_SIZE="1")

import deepspeed
from designs import GROUPED, RATES, RUN, VALLEY
from situations import CONSTANT, PLAIN, Situations
from target_case import PARAMETERS, ExportCase
from torch_case import torch
from torch_target import TorchTrainee

EXACT = ("constant", "linear", "linear to a floor", "cosine to a floor")


def setUpModule():
    # It would take minutes to compile this, and one process has no use for it.
    deepspeed.ops.__compatible_ops__["deepspeed_shm_comm"] = False
    # Meeting through a file, it opens no port but Gloo's on the loopback.
    folder = tempfile.TemporaryDirectory()
    torch.distributed.init_process_group(
        "gloo", init_method=f"file://{folder.name}/meeting", rank=0, world_size=1
    )
    unittest.addModuleCleanup(folder.cleanup)
    unittest.addModuleCleanup(torch.distributed.destroy_process_group)


class DeepspeedTest(TorchTrainee, ExportCase):
    target = "deepspeed"
    extra_updates = 0
    # Its engine takes no doubles.
    path_tolerance = 5e-6

    def fit(self, model, project, updates, *flags):
        file = self.exported(project, *flags, name="config.json")
        self.notices = self.messages
        config = json.loads(self.text)
        if config["optimizer"]["type"] in ("Adam", "AdamW"):
            # Its fused Adam would have to be compiled.
            config["optimizer"]["params"]["torch_adam"] = True
            file.write_text(json.dumps(config))
        names = {"model": model.float(), "batch_size": 2}
        exec(self.usage(), names)
        for _ in range(updates * project.get("accumulate", 1)):
            names["engine"].backward(names["engine"]())
            names["engine"].step()

    def test_every_kind_is_exact_or_its_stated_error_is_true(self):
        for name, project, wanted in self.each_rate({**self.base, "accumulate": 3}):
            with self.subTest(name):
                if name in EXACT:
                    self.assert_applies(project, wanted=wanted)
                    continue
                applied = self.applied(project, RUN["steps"], "--approximate")
                self.assertIn(
                    f"no DeepSpeed scheduler gives this {project['lr']['kind']} curve", self.notices
                )
                errors = [
                    abs(got[PARAMETERS[0]]["lr"] - b[0]["lr"]) for got, b in zip(applied, wanted, strict=True)
                ]
                error, step = re.search(r"largest error is (\S+), at step (\d+)", self.notices).groups()
                self.assertAlmostEqual(float(error) / max(errors), 1, delta=0.01)
                self.assertAlmostEqual(errors[int(step)], max(errors))

    def test_its_own_shapes_are_found_and_hold_past_the_end(self):
        for kind, corners in (
            ("WarmupLR", [(0, 0), (5, 0.1)]),
            ("WarmupDecayLR", [(0, 0), (1, 0), (5, 0.1), (23, 0)]),
            ("WarmupDecayLR", [(0, 0.01), (6, 0.1), (20, 0.01)]),
        ):
            with self.subTest(kind):
                rate = {"kind": "points", "points": [{"at": at, "value": value} for at, value in corners]}
                self.assert_applies({**RUN, **self.base, "lr": rate, "accumulate": 2}, extra_updates=3)
                self.assertIn(f'"{kind}"', self.text)
                self.assertNotIn("cannot hold", self.notices)

    def test_it_says_when_the_last_rate_does_not_hold(self):
        applied = self.applied({**RUN, "lr": RATES["linear"]}, 25)
        self.assertEqual(applied[-1][PARAMETERS[0]]["lr"], 0)
        self.assertIn("cannot hold the last rate, 5e-3, and goes on falling", self.notices)

    def test_its_optimizers_walk_like_the_engine(self):
        design = {**VALLEY, "lr": {**RATES["linear"], "peak": 1e-3}, "weight_decay": 2, "accumulate": 2}
        for optimizer in (
            {"kind": "adamw", "eps": 1e-3},
            {"kind": "adam", "amsgrad": True},
            {"kind": "sgd", "nesterov": True},
            {"kind": "rmsprop", "centered": True},
            {"kind": "adagrad", "initial_accumulator_value": 9},
        ):
            with self.subTest(**optimizer):
                self.assert_walks_like_the_engine({**design, "optimizer": optimizer, "momentum": 0.5})

    def test_groups_and_scheduled_momentum_give_way_when_allowed(self):
        project = {
            **RUN,
            **GROUPED,
            "momentum": {"kind": "linear", "peak": 0.9, "end": 0.66},
            "weight_decay": 0,
        }
        project["groups"] = [GROUPED["groups"][0], {**GROUPED["groups"][1], "lr": RATES["linear"]}]
        self.assertRegex(self.refusal(project, self.target), "cannot schedule momentum.*cannot freeze")
        like = {**RUN, "lr": RATES["linear"], "momentum": 0.785}
        self.assert_applies(project, "--approximate", like=like)
        self.assertIn("holds 0.785; the largest error is 0.115", self.notices)


class ConfigSituationsTest(Situations, ExportCase):
    target, loop = "deepspeed", "in_deepspeed"
    designs = CONSTANT, PLAIN
    closeness = 2e-5
    stretches = False
    lacks = {  # noqa: RUF012
        "a_skipped_update": "it skips updates only under ZeRO or in halves, and the config sets neither",
        "own_rules": "a config cannot name them",
        "a_wrapped_model": "the config names no parameters",
    }


class ZeroSituationsTest(Situations, ExportCase):
    target, loop, variant = "pytorch", "in_deepspeed", "2"
    closeness = 2e-5
    lacks = {  # noqa: RUF012
        "a_wrapped_model": "its engine is the wrapper, and comes after the optimizer",
        "own_rules": "they are refused",
    }

    def test_a_rule_that_needs_whole_parameters_is_refused(self):
        with self.assertRaisesRegex(ValueError, "Lamb needs whole parameters"):
            self.end_of(PLAIN | {"optimizer": {"kind": "lamb"}})

    def test_what_cannot_work_is_refused_by_name(self):
        self.target = None
        self.assertRaisesRegex(ValueError, "clip_norm", self.end_of, PLAIN | {"clip_norm": 1})


if __name__ == "__main__":
    unittest.main()
