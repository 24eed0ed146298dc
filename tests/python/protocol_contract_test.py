"""What any engine must do, asked of both the built-in one and the Python one."""

import functools
import json
import math
import tempfile
import unittest
from pathlib import Path

from engine_client import PACKAGE, Engine, curves, group, header_of
from torch_case import torch

BODY, HEAD = ["fc1.weight", "fc1.bias"], ["fc2.weight", "fc2.bias"]
ALL = BODY + HEAD
DATA = {"source": "fashion-mnist", "classes": [0, 6], "batch_size": 480, "shuffle": False}
TASKS = {
    "built in": {"data": DATA, "model": {"kind": "mlp", "hidden": [8]}},
    "python": {"model": {"kind": "python", "script": "is not read.py"}},
}
LBFGS = {"kind": "lbfgs", "max_iter": 3, "history_size": 4}
# Each with a rate at which it learns.
OPTIMIZERS = [
    ({"kind": "sgd"}, 0.01),
    ({"kind": "sgd", "nesterov": True, "decoupled": True}, 0.01),
    ({"kind": "sgd", "dampening": 0.5, "interval": 3}, 0.01),
    ({"kind": "adam", "amsgrad": True, "eps": 1e-4}, 1e-3),
    ({"kind": "adam", "interval": 4, "average": True}, 1e-3),
    ({"kind": "adamw"}, 1e-3),
    ({"kind": "adamw", "decoupled": False}, 1e-3),
    ({"kind": "adamax"}, 1e-3),
    ({"kind": "nadam", "momentum_decay": 0.1}, 1e-3),
    ({"kind": "radam", "decoupled": True}, 0.01),
    ({"kind": "rmsprop"}, 1e-4),
    ({"kind": "rmsprop", "centered": True}, 1e-4),
    ({"kind": "adagrad", "initial_accumulator_value": 0.1}, 0.01),
    ({"kind": "adadelta"}, 0.3),
    ({"kind": "lion"}, 1e-4),
    ({"kind": "adamw", "cautious": True}, 1e-3),
    ({"kind": "nadam", "cautious": True, "interval": 2}, 1e-3),
    ({"kind": "schedule_free_adamw", "warmup_steps": 3}, 2e-3),
    ({"kind": "schedule_free_sgd", "r": 1, "decoupled": False}, 0.03),
    ({"kind": "prodigy", "d0": 1e-4}, 1),
    (
        {
            "kind": "prodigy",
            "d0": 1e-4,
            "growth_rate": 1.2,
            "use_bias_correction": True,
            "safeguard_warmup": True,
        },
        2,
    ),
    ({"kind": "adafactor"}, 0.03),
    ({"kind": "adafactor", "scale_parameter": False, "interval": 2, "average": True}, 1e-3),
    ({"kind": "ademamix", "t_alpha_beta3": 9, "beta3": 0.99}, 1e-3),
    ({"kind": "lamb"}, 0.02),
    # Its first covariances are singular, so only the sides on which they are not can agree.
    ({"kind": "soap", "max_precondition_dim": 1}, 1e-3),
    ({"kind": "ftrl", "l1": 1e-3, "l2": 0.1}, 0.05),
    ({"kind": "adagrad_da", "decoupled": True}, 0.05),
    ({"kind": "proximal_sgd", "l1": 1e-3}, 0.01),
    ({"kind": "proximal_adagrad", "l2": 0.1}, 0.01),
    (LBFGS, 0.1),
    ({**LBFGS, "line_search": "strong_wolfe", "decoupled": True}, 1),
]
SWITCHING = [{"kind": "adamw"}, {"kind": "sgd", "at": 4}, {"kind": "nadam", "at": 9, "interval": 2}]
MIXED = [group(BODY, "adamw", "body", lr_scale=0.1, thaws_at=3), group(HEAD, SWITCHING, "head")]
MUON = [group(ALL[::2], {"kind": "muon", "ns_steps": 4}, "matrices"), group(ALL[1::2], "adam")]
PRODIGY = {"kind": "prodigy", "d0": 1e-4}
PRODIGIES = [group(BODY, PRODIGY, "body", lr_scale=0.5, thaws_at=3), group(HEAD, PRODIGY, "head")]


@functools.cache
def engine_of(name):
    script = Path(__file__).parent / "scripts/fashion_mlp.py"
    engine = Engine.python(script) if name == "python" else Engine.built_in()
    unittest.addModuleCleanup(engine.close)
    engine.describe(TASKS[name])
    return engine


def setup_of(name, steps=12, groups=None, task=None, **keys):
    return {"task": TASKS[name] | (task or {}), "steps": steps, "groups": groups or [group(ALL)], **keys}


class Contract:
    def setUp(self):
        self.engine, self.setup = engine_of(self.name), functools.partial(setup_of, self.name)

    def started(self, steps, until):
        run = self.engine.start(self.setup(steps))
        self.engine.table(run, curves(steps), 0, until)
        self.engine.wait(run, lambda record: record.steps == until)
        return run

    def settle(self):
        """Gives the engine time for any steps that it would take."""
        self.engine.train(self.setup(30))

    def assert_refused(self, record, *words):
        self.assertEqual((record.end["type"], record.end["bad_input"]), ("failed", True), record.end)
        for word in words:
            self.assertIn(word, record.end["field"] + " " + record.end["message"])

    def test_it_says_hello_and_describes_the_task(self):
        self.assertEqual((self.engine.hello["protocol"], self.engine.hello["device"]), (1, "cpu"))
        needed = (
            "describe pause steer many_runs weights switches checkpoints statistics hold kept_checkpoints"
        )
        self.assertLessEqual(set(needed.split()), set(self.engine.hello["capabilities"]))
        described = self.engine.describe(TASKS[self.name])
        shapes = [[8, 784], [8], [2, 8], [2]]
        self.assertEqual(
            [(one["name"], one["shape"]) for one in described["parameters"]], [*zip(ALL, shapes, strict=True)]
        )
        self.assertEqual((described["training_rows"], described["validation_rows"]), (12000, 2000))

    def test_a_run_waits_for_each_window_of_its_table(self):
        run = self.started(12, 5)
        self.settle()
        self.assertEqual(self.engine.records[run].steps, 5)
        self.engine.table(run, curves(12), 5)
        self.assertEqual(self.engine.wait(run).loss, self.engine.train(self.setup()).loss)

    def test_a_paused_run_can_be_held_and_steered(self):
        run = self.started(12, 4)
        self.engine.send("pause", run=run, paused=True)
        self.engine.table(run, curves(12), 4)
        self.settle()
        self.engine.send("hold", run=run, step=6)
        self.assertEqual(self.engine.wait(run, lambda record: record.of("held")).steps, 4)
        self.engine.send("pause", run=run, paused=False)
        self.settle()
        self.assertEqual(self.engine.wait(run, lambda record: record.steps >= 6).steps, 6)
        other = curves(12, lr=0.03)
        self.engine.table(run, other, 2)
        joined = [old[:6] + new[6:] for old, new in zip(curves(12), other, strict=True)]
        self.assertEqual(self.engine.wait(run).loss, self.engine.train(self.setup(), joined).loss)

    def test_runs_side_by_side_are_as_they_are_alone(self):
        setups = [self.setup(12, MIXED, {"seed": seed}, shares_cores=True) for seed in (0, 1, 1, 2)]
        runs = self.engine.start(*setups)
        for first in range(0, 12, 3):
            for run in runs:
                self.engine.table(run, curves(12), first, first + 3)
            for run in runs:
                self.engine.wait(run, lambda record, first=first: record.steps == first + 3)
        together = [self.engine.wait(run).loss for run in runs]
        self.assertEqual(together, [self.engine.train(setup).loss for setup in setups])
        self.assertEqual(len({loss[0] for loss in together}), 3)

    def test_an_endless_run_starves_no_other_and_stops_when_told(self):
        endless = self.engine.start(self.setup(1_000_000, send_weights=True))
        self.engine.table(endless, curves(30_000, lr=1e-5))
        self.settle()
        self.engine.send("cancel", run=endless, send_files=False)
        record = self.engine.wait(endless)
        self.assertEqual((record.end["status"], record.files), ("stopped", {}))
        self.assertLess(record.steps, 30_000)
        self.engine.table(endless, curves(3))
        self.engine.send("cancel", run=endless)
        self.settle()

    def test_validation_comes_when_it_is_due(self):
        for keys, steps in ({}, []), ({"validate_every": 0}, [11]), ({"validate_every": 5}, [4, 9, 11]):
            record = self.engine.train(self.setup(**keys))
            self.assertEqual([event["step"] for event in record.of("validation")], steps)
        stopped = self.engine.stop_at(5, self.setup(validate_every=5))
        self.assertEqual(stopped.of("validation")[0]["loss"], record.of("validation")[0]["loss"])

    def test_it_diverges_at_the_first_loss_that_is_not_finite(self):
        record = self.engine.attempt(self.setup(send_weights=True), curves(12, lr=1e20))
        self.assertEqual((record.end["status"], record.files), ("diverged", {}))
        self.assertEqual([math.isfinite(loss) for loss in record.loss], [True] * (record.steps - 1) + [False])

    def test_resuming_from_a_file_changes_no_bit(self):
        designs = [([group(ALL, optimizer)], lr, (7,)) for optimizer, lr in OPTIMIZERS]
        designs += [
            (groups, 1e-3, (1, 7))
            for groups in (MUON, [group(ALL, {"kind": "soap", "precondition_frequency": 3})])
        ]
        designs += [(PRODIGIES, 1, (2, 3, 7))]
        for groups, lr, stops in [*designs, (MIXED, 0.01, (0, 2, 3, 4, 10))]:
            setup, values = (
                self.setup(12, groups, {"ema": 0.9}, send_checkpoint=True, send_weights=True),
                curves(12, lr),
            )
            whole = self.engine.train(setup, values)
            for step in stops:
                with self.subTest(groups[0]["optimizer"], step=step):
                    file = self.engine.stop_at(step, setup, values).files["checkpoint"]
                    resumed = self.engine.train({**setup, "resumes_at": step}, values, file)
                    self.assertEqual(resumed.loss, whole.loss[step:])
                    self.assertTrue(resumed.files == whole.files)
                    self.assertFalse(resumed.of("inexact"))

    def test_the_average_is_a_file_like_the_weights_and_begins_as_their_copy(self):
        for steps in (1, 12):
            setup = self.setup(steps, [group(ALL, "adamw")], {"ema": 0.9}, send_weights=True)
            files = self.engine.train(setup, curves(steps)).files
            self.assertEqual(header_of(files["weights_ema"]), header_of(files["weights"]))
            self.assertEqual(files["weights_ema"] == files["weights"], steps == 1)

    def test_a_snapshot_has_the_files_of_a_stop_and_changes_nothing(self):
        setup = self.setup(12, send_checkpoint=True)
        run = self.engine.start(setup)
        self.engine.table(run, curves(12), 0, 5)
        self.engine.wait(run, lambda record: record.steps == 5)
        self.engine.send("snapshot", run=run)
        record = self.engine.wait(run, lambda record: record.of("snapshot_sent"))
        self.assertEqual(record.of("snapshot_sent")[0]["step"], 5)
        self.assertTrue(record.files == self.engine.stop_at(5, setup).files)
        record.files.clear()
        self.engine.table(run, curves(12), 5)
        self.assertTrue(self.engine.wait(run).files == self.engine.train(setup).files)

    def test_optimizer_state_survives_regrouping(self):
        setup = self.setup(12, [group(ALL, "adam")])
        split = self.setup(12, [group(HEAD, "adam", "a"), group(BODY, "adam", "b")], resumes_at=5)
        resumed = self.engine.train(split, checkpoint=self.engine.stop_at(5, setup).files["checkpoint"])
        torch.testing.assert_close(resumed.loss, self.engine.train(setup).loss[5:], rtol=1e-6, atol=0)

    def test_a_fork_inherits_the_kept_checkpoints_up_to_its_own(self):
        setup = self.setup(200, MIXED, keep_checkpoints=True)
        trunk = self.engine.train(setup)
        first, second, third = [event["step"] for event in trunk.of("kept")][:3]
        fork = self.engine.train({**setup, "resumes_at": second, "resumes_from": trunk.end["run"]})
        self.assertEqual(fork.loss, trunk.loss[second:])
        self.assertEqual(fork.of("kept")[0]["step"], third)
        late = self.engine.attempt({**setup, "resumes_at": first, "resumes_from": trunk.end["run"]})
        self.assert_refused(late, "resumes_from")
        again = self.engine.train({**setup, "resumes_at": first, "resumes_from": fork.end["run"]})
        self.assertEqual(again.loss, trunk.loss[first:])

    def test_bad_requests_end_only_their_run(self):
        checkpoint = self.engine.stop_at(5, self.setup()).files["checkpoint"]
        missing = {"model": TASKS[self.name]["model"] | {"weights": "/no/such.safetensors"}}
        for setup, values, file, words in [
            (self.setup(groups=[group(ALL, "adma")]), None, b"", ["adma", "adam"]),
            (self.setup(groups=[group(ALL, {"kind": "adam", "epss": 1})]), None, b"", ["epss"]),
            (self.setup(groups=[group([*ALL, "fc9.bias"])]), None, b"", ["fc9.bias"]),
            (self.setup(groups=[group(BODY, LBFGS, "a"), group(HEAD)]), None, b"", ["one group"]),
            (self.setup(0), curves(1), b"", ["steps"]),
            (self.setup(), curves(12, lr=-1), b"", ["curves[0]", "lr"]),
            (self.setup(), curves(12)[:2], b"", ["curve 3"]),
            (self.setup(task=missing), None, b"", ["model.weights", "/no/such"]),
            (self.setup(resumes_at=6), None, checkpoint, ["step 6", "step 5"]),
            (self.setup(resumes_at=5), None, checkpoint[:-9], ["cut short"]),
            (self.setup(resumes_at=5), None, b"", ["empty"]),
        ]:
            with self.subTest(words):
                self.assert_refused(self.engine.attempt(setup, values, file), *words)
        run = self.started(12, 3)
        self.engine.table(run, curves(12), 5)
        self.assert_refused(self.engine.wait(run), "step 3")

    def test_lines_that_cannot_be_read_fail_as_run_0(self):
        for line in b"{oops", b"[]", b"\xff", b'{"type": "dance"}', b"[" * 100_000, b" " * (9 << 20) + b"1":
            self.engine.write(b"\r\n" + line)
            event = self.engine.next_event()
            self.assertEqual((event["type"], event["run"], event["bad_input"]), ("failed", 0, True))
        self.engine.train(self.setup(unknown_key=1))


class BuiltInEngineTest(Contract, unittest.TestCase):
    name = "built in"


class PythonEngineTest(Contract, unittest.TestCase):
    name = "python"


class AgreementTest(unittest.TestCase):
    """From the same weights and batches. The engines round differently, and that is all."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.weights = folder.name
        sent = engine_of("python").stop_at(0, setup_of("python", send_weights=True))
        Path(folder.name, "weights.safetensors").write_bytes(sent.files["weights"])

    def setup(self, name, groups, steps=12, **task):
        task["model"] = TASKS[name]["model"] | {"weights": self.weights}
        return setup_of(name, steps, groups, task, validate_every=5, statistics_every=4, send_checkpoint=True)

    def assert_agree(self, groups, values, rtol=1e-4, **task):
        found = []
        for name in TASKS:
            record = engine_of(name).train(self.setup(name, groups, len(values[0]), **task), values)
            samples = [sample for event in record.of("statistics") for sample in event["samples"]]
            scores = [
                [one["step"], one["loss"], one.get("extras", {}).get("val_loss_ema", 0)]
                for one in record.of("validation")
            ]
            accuracy = [one["accuracy"] for one in record.of("validation")]
            found.append(({"loss": record.loss, "scores": scores}, samples, accuracy))
        torch.testing.assert_close(found[0][0], found[1][0], rtol=rtol, atol=0)
        torch.testing.assert_close(found[0][1], found[1][1], rtol=100 * rtol, atol=1e-9)
        torch.testing.assert_close(found[0][2], found[1][2], rtol=0, atol=20 * rtol)
        self.assertLess(min(record.loss), 0.97 * record.loss[0])

    def test_every_optimizer(self):
        for optimizer, lr in OPTIMIZERS:
            with self.subTest(optimizer):
                self.assert_agree([group(ALL, optimizer)], curves(6 if "max_iter" in optimizer else 12, lr))

    def test_muon(self):
        # It works in bfloat16.
        self.assert_agree(MUON, curves(8), rtol=5e-3)

    def test_soap_with_its_bases(self):
        soap = {"kind": "soap", "max_precondition_dim": 8, "precondition_frequency": 3}
        self.assert_agree([group(BODY, soap, "body"), group(HEAD, "adam")], curves(12, 1e-3), rtol=1e-3)

    def test_the_designs_cover_the_registry(self):
        kinds = json.loads((PACKAGE / "lrlab/registry.json").read_text())["optimizers"].keys()
        self.assertEqual(kinds - {optimizer["kind"] for optimizer, _ in OPTIMIZERS}, {"muon", "trust_ncg"})
        refused = engine_of("python").attempt(self.setup("python", [group(ALL, "trust_ncg")]))
        self.assertIn("has no trust_ncg", refused.end["message"])

    def test_groups_pool_their_sums(self):
        self.assert_agree(PRODIGIES, curves(12, 1))
        self.assert_agree([group(BODY, "lamb", "body", lr_scale=0.5), group(HEAD, "lamb")], curves(12, 0.02))

    def test_an_average_of_the_weights(self):
        self.assert_agree(MIXED, curves(12), ema=0.8)
        self.assert_agree([group(ALL, "schedule_free_adamw")], curves(12, 2e-3), ema=0.8)

    def test_groups_that_thaw_and_switch(self):
        self.assert_agree(MIXED, curves(12))
        self.assert_agree([group(BODY, LBFGS, "body", thaws_at=3), group(HEAD, LBFGS)], curves(6, 0.1))

    def test_momentum_that_passes_through_zero(self):
        for optimizer, lr in (
            ({"kind": "sgd", "dampening": 0.3}, 0.01),
            ({"kind": "rmsprop"}, 1e-4),
            ({"kind": "adafactor"}, 0.03),
            (PRODIGY, 1),
            ({"kind": "schedule_free_sgd"}, 0.03),
        ):
            values = curves(12, lr)
            values[1] = [0, 0, 0.9, 0.9] * 3
            self.assert_agree([group(ALL, optimizer)], values)

    def test_clipping_and_accumulation_over_the_end_of_an_epoch(self):
        # An epoch's 25 batches make 8 steps, with one left over.
        self.assert_agree(MIXED, curves(12), accumulate=3, clip_norm=0.1)
        self.assert_agree([group(ALL)], curves(12, 0.1), clip_norm=0.1)

    def test_each_goes_on_from_the_checkpoint_of_the_other(self):
        for optimizer, lr in OPTIMIZERS[:-2]:
            groups, values = [group(ALL, optimizer)], curves(12, lr)
            whole = engine_of("built in").train(self.setup("built in", groups), values)
            for first, second in list(TASKS), reversed(TASKS):
                with self.subTest(optimizer, first=first):
                    file = engine_of(first).stop_at(7, self.setup(first, groups), values).files["checkpoint"]
                    resumed = engine_of(second).train(
                        self.setup(second, groups) | {"resumes_at": 7}, values, file
                    )
                    torch.testing.assert_close(resumed.loss, whole.loss[7:], rtol=1e-4, atol=0)
                    self.assertEqual(header_of(file)["__metadata__"]["step"], "7")


if __name__ == "__main__":
    unittest.main()
