"""The Python engine on scripts that keep state of their own, or hang."""

import json
import sys
import time
import unittest
from pathlib import Path

from engine_client import PATIENCE, Engine, curves, group, header_of
from torch_case import TorchCase

SCRIPT = Path(__file__).parent / "scripts/stateful.py"
NAMES = ["0.weight", "0.bias"]
STATEFUL = (
    "teacher_inside",
    "teacher_outside",
    "teacher_behind_a_partial",
    "counters",
    "replaced_tensors",
    "averages_in_a_dict",
    "filled_containers",
    "counts_in_an_array",
    "second_optimizer",
)


def setup_of(function, seed=0, **keys):
    task = {"model": {"kind": "python", "script": "any.py", "function": function}, "seed": seed}
    return {"task": task, "steps": 24, "groups": [group(NAMES, "adam")], "send_weights": True, **keys}


def names_in(record):
    return header_of(record.files["weights"]).keys() - {"__metadata__"}


class ScriptStateTest(TorchCase):
    def engine(self, **environment):
        engine = Engine.python(SCRIPT, **environment)
        self.addCleanup(engine.close)
        return engine

    def test_a_run_is_the_same_whatever_ran_before_or_beside_it_and_resumes(self):
        # With no room for copies, first values come from calling the function again.
        fresh, used = self.engine(), self.engine(LRLAB_CACHE_MB="0")
        for function in STATEFUL:
            with self.subTest(function):
                wanted = fresh.train(setup_of(function, seed=1))
                beside = used.start(setup_of(function))
                used.table(beside, curves(24, lr=0.3), 0, 12)
                used.wait(beside, lambda record: record.steps == 12)
                stopped = used.stop_at(10, setup_of(function, seed=1))
                used.table(beside, curves(24, lr=0.3), 12)
                self.assertEqual(
                    used.wait(beside).loss, fresh.train(setup_of(function), curves(24, lr=0.3)).loss
                )
                rest = fresh.train(
                    setup_of(function, seed=1, resumes_at=10), checkpoint=stopped.files["checkpoint"]
                )
                self.assertEqual(stopped.loss + rest.loss, wanted.loss)
                self.assertEqual(
                    names_in(rest) - set(NAMES), {"1.weight", "1.bias"} if "inside" in function else set()
                )

    def test_what_a_checkpoint_cannot_hold_is_done_again_and_marks_the_run(self):
        engine, setup = self.engine(), setup_of("hook_added_once")
        whole, stopped = engine.train(setup), engine.stop_at(10, setup)
        rest = engine.train(setup | {"resumes_at": 10}, checkpoint=stopped.files["checkpoint"])
        self.assertEqual(stopped.loss + rest.loss, whole.loss)
        self.assertIn("_forward_hooks", rest.of("inexact")[0]["reason"])

    def test_a_teacher_starts_as_its_seeds_student(self):
        engine = self.engine()
        for seed in 0, 1:
            alone = engine.train(setup_of("plain", seed)).loss[0]
            self.assertEqual(engine.train(setup_of("teacher_outside", seed)).loss[0], alone)

    def test_wrappers_leave_no_trace_in_names_and_frozen_parts_stay_in_eval(self):
        engine = self.engine()
        self.assertEqual(engine.train(setup_of("wrapped")).files, engine.train(setup_of("plain")).files)
        engine.train(setup_of("frozen_body"))

    def train_script(self, function, **keys):
        model = {"kind": "python", "script": str(SCRIPT), "function": function}
        design = {"model": model, "steps": 40, "lr": 0.1, "optimizer": {"kind": "adam"}, **keys}
        return self.train(design, "--allow-python", "--python", sys.executable)

    def test_a_losss_parameters_train_in_a_group_of_their_own(self):
        rows = self.train_script("learning_loss")
        self.assertLess(float(rows[-1]["loss"]), 0.4)
        self.assertEqual(self.weights().keys(), {*NAMES, "loss.scale"})
        groups = json.loads((self.folder / "run/project.json").read_text())["groups"]
        self.assertEqual(
            [(one["name"], one["match"]) for one in groups], [("loss", ["loss.*"]), ("all", ["*"])]
        )

    def test_patterns_of_format_1_lose_their_wrappers(self):
        groups = [
            {"name": "a", "match": ["_orig_mod.module.0.bias"], "frozen": True},
            {"name": "b", "match": ["*"]},
        ]
        self.assertEqual(float(self.train_script("wrapped", groups=groups)[0]["lr/a"]), 0)

    def test_spared_norms_are_a_group_with_no_decay(self):
        groups = [{"name": "a", "match": ["*.bias"], "weight_decay": 0}, {"name": "b", "match": ["*"]}]
        losses = [
            [row["loss"] for row in self.train_script("plain", weight_decay=0.5, **keys)]
            for keys in ({"spare_norms": True}, {"groups": groups}, {})
        ]
        self.assertEqual(losses[0], losses[1])
        self.assertNotEqual(losses[0], losses[2])

    def test_a_script_that_hangs_is_stopped_with_its_metrics(self):
        for function, files in ("hangs", {"weights"}), ("hangs_outside_python", set()):
            with self.subTest(function):
                engine = self.engine()
                engine.table(run := engine.start(setup_of(function)), curves(24))
                deadline = time.monotonic() + PATIENCE
                while "hanging" not in engine.log() and time.monotonic() < deadline:
                    time.sleep(0.05)
                engine.send("cancel", run=run)
                record = engine.wait(run)
                self.assertEqual(
                    (record.end["status"], record.steps, set(record.files)), ("stopped", 20, files)
                )
                if files:
                    engine.train(setup_of("plain"))


if __name__ == "__main__":
    unittest.main()
