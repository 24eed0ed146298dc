"""What only a real device can show: its numbers, that they repeat, and its memory.

Usage: device_checks.py DEVICE CLASS, with lrlab-cli in LRLAB_CLI. report.py runs each class.
"""

import csv
import io
import json
import os
import subprocess
import sys
import tempfile
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from card_tasks import IMAGES, OWN_MODELS, SPIRALS, TEXT, own_task, setup_of, task_of
from engine_client import ROOT, Engine, curves

CLI = os.environ["LRLAB_CLI"]
CASES = ROOT / "tests/cases"
device = "cuda"


def command(name, project, *flags):
    """What lrlab-cli prints, and the metrics of a run. Any notice, as of a failed capture, is a fault."""
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "project.json")).write_text(json.dumps({"lrlab": 1, **project}))
        for weights in CASES.glob("*.safetensors"):
            Path(folder, weights.name).symlink_to(weights)
        out = ["--out", Path(folder, "run")] if name == "train" else []
        done = subprocess.run([CLI, name, file, *out, *flags], capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, ""), done.stderr
        return done.stdout, rows_of(Path(folder, "run/metrics.csv").read_text()) if out else []


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def column(rows, name):
    return [float(row[name]) for row in rows]


def require_close(got, wanted, relative, absolute=0):
    np.testing.assert_allclose(got, wanted, relative, absolute, equal_nan=False, verbose=False)


class EngineCase(unittest.TestCase):
    def start(self, words=(CLI, "serve")):
        engine = Engine(words, device)
        self.addCleanup(engine.close)
        self.addCleanup(lambda: self.assertEqual(engine.others, [engine.hello]))
        return engine

    def require_exact_repeat_and_fork(self, engine, setup):
        losses = engine.train(setup).loss
        self.assertEqual(engine.train(setup).loss, losses)
        middle = setup["steps"] // 2
        checkpoint = engine.stop_at(middle, setup).files["checkpoint"]
        fork = engine.train(setup | {"resumes_at": middle}, checkpoint=checkpoint)
        self.assertEqual((fork.loss, fork.of("inexact")), (losses[middle:], []))
        self.assertLess(losses[-1], losses[0])


class ReferenceCases(unittest.TestCase):
    def each_trained(self, file, check):
        cases = json.loads((CASES / file).read_text())
        # Most of a case's time goes on starting CUDA.
        with ThreadPoolExecutor(min(6, os.cpu_count())) as pool:
            runs = [
                pool.submit(command, "train", case["project"], "--device", device, "--threads", "1")
                for case in cases
            ]
            for case, run in zip(cases, runs, strict=True):
                with self.subTest(case["name"]):
                    summary, rows = run.result()
                    check(case, json.loads(summary), rows)
        print(f"{file}: {len(cases)} cases")

    def test_optimizers(self):
        def check(case, summary, rows):
            for name in "xy":
                if "reaches" in case:
                    require_close(summary[name], case["reaches"][name], 1e-3)
                else:
                    require_close(column(rows, name), case["expect"][name], 1e-7, 1e-9)

        self.each_trained("optimizers.json", check)

    def test_networks(self):
        def check(case, summary, rows):
            require_close(column(rows, "loss"), case["expect"]["loss"], 1e-3)
            require_close(summary["val_loss"], case["val_loss"], 1e-3)

        self.each_trained("networks.json", check)


class Repeatability(EngineCase):
    def test_a_seed_repeats_and_a_fork_is_exact(self):
        engine = self.start()
        for task in (
            task_of(IMAGES, "mlp"),
            task_of(IMAGES, "mlp", activation="gelu", norm="batch", dropout=0.1),
            task_of(IMAGES, "cnn"),
            task_of(IMAGES, "cnn", activation="silu", norm="layer", dropout=0.1),
            task_of(TEXT, "transformer", dropout=0.1),
        ):
            with self.subTest(**task["model"]):
                self.require_exact_repeat_and_fork(
                    engine, setup_of(engine, task, steps=24, statistics_every=5)
                )

    def test_other_runs_that_come_and_go_leave_a_run_alone(self):
        engine = self.start()
        setup = setup_of(engine, task_of(IMAGES, "cnn"), steps=30)
        wanted, run = engine.train(setup).loss, engine.start(setup)
        for end in 10, 20, 30:
            engine.table(run, curves(30), end - 10, end)
            engine.wait(run, lambda record, end=end: record.steps == end)
            engine.train(setup_of(engine, task_of(TEXT, "transformer", width=2 * end + 4)))
        self.assertEqual(engine.wait(run).loss, wanted)


class Memory(EngineCase):
    def megabytes_held(self, engine):
        if device == "cpu":
            pages = int(Path(f"/proc/{engine.process.pid}/statm").read_text().split()[1])
            return pages * os.sysconf("SC_PAGE_SIZE") / 1e6
        # Of the whole card, so other programs count too.
        unused, total = torch.cuda.mem_get_info(device)
        return (total - unused) / 1e6

    def test_it_stays_flat_over_200_runs(self):
        engine = self.start()
        tasks = (
            task_of(IMAGES, "cnn"),
            task_of(SPIRALS, "mlp"),
            task_of(TEXT | {"batch_size": 16}, "transformer"),
            task_of(IMAGES, "mlp", norm="layer"),
        )
        setups, held = [setup_of(engine, task, statistics_every=4) for task in tasks], []
        for number in range(200):
            engine.train(setups[number % len(setups)])
            held.append(self.megabytes_held(engine))
        first, last = max(held[:20]), max(held[-20:])
        print(f"at most {first:.0f} MB in the first 20 runs, and {last:.0f} MB in the last 20")
        self.assertLess(last - first, 20)


class Map(unittest.TestCase):
    def test_it_agrees_with_the_cpu(self):
        project = {**task_of(IMAGES, "mlp", activation="tanh"), "steps": 200, "lr": 0.01, "momentum": 0.5}
        axes = ["--vary", "lr=1e-3:3e-2:8", "--vary", "momentum=0.1:0.8:8"]
        start = time.perf_counter()
        got = rows_of(command("sweep", project, *axes, "--device", device)[0])
        print(f"{len(got)} runs of 200 steps in {time.perf_counter() - start:.1f} s, start-up included")
        wanted = rows_of(command("sweep", project, *axes, "--device", "cpu", "--stepping", "autograd")[0])
        require_close(column(got, "val_loss"), column(wanted, "val_loss"), 1e-3)


class PythonEngine(EngineCase):
    def test_attention_repeats_and_its_fork_is_exact(self):
        engine = self.start((sys.executable, "-B", "-m", "lrlab", OWN_MODELS))
        self.require_exact_repeat_and_fork(engine, setup_of(engine, own_task("attention")))


if __name__ == "__main__":
    device = sys.argv.pop(1)
    unittest.main()
