"""The real CUDA path of both engines, on a stand-in for a GPU. It shows memory and calls, never numbers."""

import csv
import io
import json
import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

from card_tasks import IMAGES, OWN_MODELS, SPIRALS, TEXT, own_task, setup_of, task_of
from engine_client import PACKAGE, Engine, curves, group
from torch_case import TorchCase

CLI = os.environ["LRLAB_CLI"]
LIBRARY = Path(CLI).parents[1] / "tests/stand_in/libcuda.so.1"
WITH = Path(__file__).parent / "stand_in/with"
MB = 1 << 20

if not LIBRARY.exists():
    print("skipped: the stand-in is built only with the headers of CUDA 13")
    sys.exit(1 if os.environ.get("CI") else 77)


class StandInCase(TorchCase):
    def settings(self, megabytes=8192, **more):
        own = {"STAND_IN_LIBRARY": LIBRARY, "STAND_IN_FOLDER": self.folder, "STAND_IN_MB": megabytes, **more}
        return {name: str(value) for name, value in own.items()}

    def start(self, command=(CLI, "serve"), **settings):
        engine = Engine([WITH, *command], "cuda", **self.settings(**settings))
        self.addCleanup(engine.close)
        return engine

    def logged(self, key):
        lines = (self.folder / "log").read_text().splitlines() if (self.folder / "log").exists() else []
        return [event[key] for event in map(json.loads, lines) if key in event]

    def used(self):
        return int.from_bytes((self.folder / "used").read_bytes(), sys.byteorder) / MB

    def tearDown(self):
        self.assertEqual(set(self.logged("fault")), set())


class BuiltInEngine(StandInCase):
    def graphs_of(self, engine, *setups):
        """Those that training these runs together captures."""
        before = len(self.logged("captured"))
        runs = engine.start(*setups)
        for run, setup in zip(runs if len(setups) > 1 else [runs], setups, strict=True):
            engine.table(run, curves(setup["steps"]))
        for run in runs if len(setups) > 1 else [runs]:
            self.assertEqual(engine.wait(run).end.get("status"), "finished", engine.records[run].end)
        return [graph for graph in self.logged("captured")[before:] if graph]

    def choices(self, project):
        """The registry's names, from the message that refuses another."""
        refusal = self.call("schedule", {"steps": 1, "lr": 1, **project}).stderr.decode()
        names = re.search(r" of ((\w+, )+\w+)", refusal)[1].split(", ")
        self.assertGreater(len(names), 2, refusal)
        return names

    def test_every_optimizer_is_captured_but_those_that_branch(self):
        engine = self.start()
        for name in [*self.choices({"optimizer": {"kind": "?"}}), {"kind": "adamw", "cautious": True}]:
            for task in task_of(SPIRALS, "mlp"), task_of(TEXT, "transformer", width=8):
                with self.subTest(name, model=task["model"]["kind"]):
                    setup = setup_of(engine, task | {"clip_norm": 1, "ema": 0.9}, name, statistics_every=4)
                    self.assertEqual(
                        len(self.graphs_of(engine, setup)), 0 if name in ("lbfgs", "trust_ncg", "soap") else 2
                    )
        self.assertEqual(engine.others, [engine.hello])

    def test_every_model_is_captured_and_mlps_are_stacked(self):
        engine = self.start()
        activations = self.choices(task_of(SPIRALS, "mlp", activation="?"))
        for data, kind in (SPIRALS, "mlp"), (IMAGES, "cnn"), (TEXT, "transformer"):
            norms = (
                [{"norm_first": False}, {}]
                if kind == "transformer"
                else [{"norm": one} for one in ("none", "batch", "layer")]
            )
            for number, activation in enumerate(activations):
                fields = {
                    "activation": activation,
                    "dropout": 0.1 * (number < 3),
                    **norms[number % len(norms)],
                }
                with self.subTest(kind, **fields):
                    setup = setup_of(
                        engine, task_of(data, kind, **fields) | {"accumulate": 2}, validate_every=4
                    )
                    graphs = self.graphs_of(
                        engine, *(setup | {"task": setup["task"] | {"seed": seed}} for seed in range(3))
                    )
                    self.assertEqual(len(graphs), 1 if kind == "mlp" else 3)
                    self.assertEqual(
                        [name for name in graphs[0] if re.search("atomic|embedding", name, re.I)], []
                    )
        self.assertEqual(engine.others, [engine.hello])

    def test_memory_stays_flat_over_a_hundred_runs(self):
        engine = self.start()
        models = [
            {"kind": "cnn"},
            {"kind": "mlp"},
            {"kind": "cnn", "norm": "layer"},
            {"kind": "mlp", "hidden": [512]},
        ]
        setups = [setup_of(engine, {"data": IMAGES, "model": model}, statistics_every=4) for model in models]
        held = []
        for number in range(100):
            self.assertEqual(len(self.graphs_of(engine, setups[number % len(setups)])), 2)
            held.append(self.used())
        self.assertLessEqual(max(held[8:]), max(held[:8]))

    def test_runs_side_by_side_share_their_graphs_memory(self):
        engine = self.start()
        setup = setup_of(engine, task_of(TEXT, "transformer"), steps=20, statistics_every=4)
        held = []
        for _ in range(4):
            engine.table(run := engine.start(setup), curves(20), 0, 10)
            engine.wait(run, lambda record: record.steps == 10)
            held.append(self.used())
        self.assertLess(held[-1], 1.2 * held[0])

    def test_images_stay_bytes(self):
        engine = self.start()
        self.graphs_of(engine, setup_of(engine, task_of(SPIRALS, "mlp")))
        before = self.used()
        self.graphs_of(engine, setup_of(engine, task_of(IMAGES, "mlp")))
        self.assertLess(self.used() - before, 1.5 * 70_000 * 784 / MB)

    def test_maps_fit_a_small_card(self):
        for task in (
            task_of(TEXT, "transformer", width=128, depth=3),
            task_of(SPIRALS, "mlp", hidden=[1500, 1500]),
        ):
            (file := self.folder / "project.json").write_text(
                json.dumps({"lrlab": 1, "steps": 24, "lr": 0.1, "optimizer": {"kind": "adamw"}, **task})
            )
            words = [WITH, CLI, "sweep", file, "--vary", "lr=1e-4:1e-2:16", "--device", "cuda"]
            done = subprocess.run(words, capture_output=True, text=True, env=os.environ | self.settings(1024))
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertNotIn("CUDA graph", done.stderr)
            self.assertEqual(
                [row["status"] for row in csv.DictReader(io.StringIO(done.stdout))], ["finished"] * 16
            )

    def test_out_of_memory_is_a_clear_message_and_the_engine_goes_on(self):
        (self.folder / "used").write_bytes((1600 * MB).to_bytes(8, sys.byteorder))
        engine = self.start(megabytes=2048)
        self.assertLess(engine.hello["memory"], 448 * MB)
        for width, words in (
            (256, "GPU 0 (CUDA) is out of memory; use a smaller batch"),
            (2048, "and there is 2.15 GB"),
        ):
            failure = engine.attempt(setup_of(engine, task_of(TEXT, "transformer", width=width))).end
            self.assertIn(words, failure["message"])
        self.assertEqual(
            len(self.graphs_of(engine, setup_of(engine, task_of(TEXT, "transformer", width=16)))), 1
        )

    def test_a_failed_capture_is_undone_and_the_next_run_tries_again(self):
        for task in task_of(SPIRALS, "mlp"), task_of(TEXT, "transformer"):
            held = []
            for spoiled in 0, 1:
                engine = self.start(STAND_IN_SPOILS=spoiled)
                setup = setup_of(engine, task)
                self.assertEqual(len(self.graphs_of(engine, setup)), 1 - spoiled)
                self.assertEqual(
                    ["could not be captured" in one["message"] for one in engine.others[1:]], [True] * spoiled
                )
                self.assertEqual(len(self.graphs_of(engine, setup)), int(spoiled or task["data"] is TEXT))
                self.graphs_of(engine, setup_of(engine, task_of(SPIRALS, "mlp", hidden=[3])))
                held.append(self.used())
                engine.close()
            self.assertEqual(held[1], held[0])

    def test_doctor_fails_a_card_that_computes_nothing(self):
        done = subprocess.run(
            [WITH, CLI, "doctor"], capture_output=True, text=True, env=os.environ | self.settings()
        )
        self.assertEqual(done.returncode, 1)
        self.assertIn("a transformer: FAILED", done.stdout.partition("cuda:0: stand-in")[2])


class PythonEngine(StandInCase):
    def test_a_fork_is_inexact_only_where_an_operation_cannot_repeat(self):
        engine = self.start(
            (sys.executable, "-B", "-m", "lrlab", OWN_MODELS), megabytes=4096, PYTHONPATH=PACKAGE
        )
        self.assertLessEqual(engine.hello["memory"], 4096 * MB)
        for function, reasons in ("pooling", 1), ("attention", 0):
            setup = setup_of(engine, own_task(function))
            checkpoint = engine.stop_at(3, setup).files["checkpoint"]
            fork = engine.train(setup | {"resumes_at": 3}, checkpoint=checkpoint)
            self.assertEqual(
                ["adaptive_avg_pool2d_backward_cuda" in one["reason"] for one in fork.of("inexact")],
                [True] * reasons,
            )

    def test_the_repeated_passes_of_lbfgs_are_deterministic_too(self):
        engine = self.start((sys.executable, "-B", "-m", "lrlab", OWN_MODELS), PYTHONPATH=PACKAGE)
        setup = setup_of(engine, own_task("attention"), steps=2)
        names = [name for one in setup["groups"] for name in one["parameters"]]
        engine.train(setup | {"groups": [group(names, "lbfgs")]})


if __name__ == "__main__":
    unittest.main()
