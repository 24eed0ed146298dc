"""The situations of real training. In each, a loop must end where lrlab's own engine does."""

import dataclasses
import importlib
import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

from engine_client import PACKAGE
from loops import START, Job
from torch_case import torch

sys.path.insert(0, str(PACKAGE))

VALLEY = {"model": {"kind": "surface", "start": list(START)}, "steps": 24, "optimizer": {"kind": "adamw"}}
RATE = {"kind": "linear", "peak": 0.03, "warmup": "25%"}
PLAIN = {**VALLEY, "lr": RATE, "weight_decay": 0.5, "momentum": 0.9}
CONSTANT = {**PLAIN, "lr": 0.01}
GROUPED = {
    **PLAIN,
    "momentum": {"kind": "range", "start": 0.9, "end": 0.7, "scale": "linear"},
    "groups": [
        {"name": "slow", "match": ["x"], "lr_scale": 0.01, "optimizer": {"kind": "sgd"}},
        {"name": "fast", "match": ["y"], "frozen": "25%"},
    ],
}
SWITCHING = {
    **GROUPED,
    "groups": [
        {**GROUPED["groups"][0], "optimizer": {"kind": "sgd", "interval": 5, "average": True}},
        {**GROUPED["groups"][1], "optimizer": [{"kind": "rmsprop"}, {"kind": "adamw", "at": 8}]},
    ],
}
# Optimizers of lrlab's own Python, whose state has numbers as well as tensors.
OWN_RULES = {
    **PLAIN,
    "groups": [
        {
            "name": "x",
            "match": ["x"],
            "optimizer": [{"kind": "adamw", "cautious": True}, {"kind": "adafactor", "at": 8}],
        },
        {"name": "y", "match": ["y"], "optimizer": {"kind": "prodigy", "d0": 0.1}, "frozen": 4},
    ],
}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Situations:
    """Mixed into an ExportCase. A `target` of None stands for the package."""

    loop = None
    variant = ""
    designs = (PLAIN, CONSTANT, GROUPED, SWITCHING)
    closeness = 1e-9
    # The framework holds the schedule back when it skips an update. If not, the step passes unused.
    waits_for_updates = True
    stretches = True
    # Why the framework has no such situation, by a part of the test's name.
    lacks = {}  # noqa: RUF012
    # For one that needs a process group even when it is alone.
    runs_apart = False

    def setUp(self):
        super().setUp()
        for situation, reason in self.lacks.items():
            if situation in self.id().rpartition(".")[2]:
                self.skipTest(reason)

    def design_file(self, project, *flags):
        if self.target is None:
            (path := self.folder / "design.json").write_text(json.dumps({"lrlab": 1, **project}))
            return path
        path = self.exported(
            project, *flags, name="config.json" if self.target == "deepspeed" else "schedule.py"
        )
        if self.target == "deepspeed":
            # Its fused Adam would have to be compiled.
            path.write_text(self.text.replace('"betas"', '"torch_adam": true, "betas"'))
            path.with_suffix(".txt").write_text(self.usage())
        return path

    def end_of(self, project, until=None, flags=(), processes=1, variant=None, **how):
        work = self.folder / "work"
        if not how.get("resumes"):
            shutil.rmtree(work, ignore_errors=True)
            work.mkdir()
        job = Job(str(self.design_file(project, *flags)), str(work), until or project["steps"], **how)
        job.accumulate, job.variant = project.get("accumulate", 1), variant or self.variant
        if processes == 1 and not self.runs_apart:
            return importlib.import_module(f"loops.{self.loop}").train(job)
        return self.end_in_processes(job, processes)

    def end_in_processes(self, job, count):
        meeting = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(free_port()), "GLOO_SOCKET_IFNAME": "lo"}
        shared = os.environ | meeting | {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": "1"}
        shared |= dict.fromkeys(["WORLD_SIZE", "LOCAL_WORLD_SIZE"], str(count))
        command = [sys.executable, "-B", "-m", "loops", self.loop, json.dumps(dataclasses.asdict(job))]
        with open(log := self.folder / "log.txt", "w") as output:
            started = [
                subprocess.Popen(
                    command,
                    env=shared | dict.fromkeys(["RANK", "LOCAL_RANK"], str(rank)),
                    stdout=output,
                    stderr=output,
                )
                for rank in range(count)
            ]
        for process in started:
            self.addCleanup(process.kill)
            self.assertEqual(process.wait(200), 0, log.read_text()[-3000:])
        return json.loads(Path(job.folder, f"place{count - 1}.json").read_text())

    def engine_end(self, project, *flags):
        result = json.loads(self.cli("train", project, "--device", "cpu", *flags))
        return [result["x"], result["y"]]

    def assert_ends(self, got, wanted, closeness=None):
        torch.testing.assert_close(got, wanted, rtol=closeness or self.closeness, atol=0)

    def each_design(self):
        return [(design, self.subTest(design=index)) for index, design in enumerate(self.designs)]

    def assert_resumes(self, first, second, **how):
        self.end_of(first, until=12, **how)
        self.engine_end(first, "--stop-at", 12, "--out", self.folder / "stopped")
        wanted = self.engine_end(second, "--resume", self.folder / "stopped")
        self.assert_ends(self.end_of(second, resumes=True, **how), wanted)

    def test_resume(self):
        for design, case in self.each_design():
            with case:
                self.assert_resumes(design | {"accumulate": 2}, design | {"accumulate": 2})

    def test_resume_with_a_new_design(self):
        for design, case in self.each_design():
            with case:
                rate = 0.003 if design is CONSTANT else RATE | {"peak": 0.01}
                self.assert_resumes(
                    design, design | {"lr": rate, "weight_decay": 0.1, "beta2": 0.9, "steps": 32}
                )

    def test_own_rules_resume(self):
        self.assert_resumes(OWN_RULES, OWN_RULES)

    def test_own_rules_end_at_the_average(self):
        design = PLAIN | {"optimizer": {"kind": "schedule_free_adamw"}}
        self.end_of(design, until=12)
        self.train(design)
        self.assert_ends(self.end_of(design, resumes=True), [self.weights()[name].item() for name in "xy"])

    def test_a_new_length(self):
        design = self.designs[-1] if self.designs[-1] is not SWITCHING else GROUPED
        how = {"total": 36} if self.stretches else {"flags": ("--steps", 36)}
        self.assert_ends(self.end_of(design, until=36, **how), self.engine_end(design | {"steps": 36}))

    def test_two_processes(self):
        design = self.designs[-1] | {"accumulate": 2}
        self.assert_ends(self.end_of(design, processes=2), self.engine_end(design))

    def test_accumulation(self):
        design = self.designs[-1] | {"accumulate": 3}
        self.assert_ends(self.end_of(design), self.engine_end(design))

    def test_a_skipped_update(self):
        design = {**VALLEY, "optimizer": {"kind": "sgd"}, "lr": RATE | {"peak": 0.001}}
        rates = self.planned(design, "lr")
        rates[-1 if self.waits_for_updates else 3] = 0
        wanted = self.engine_end(design | {"lr": {"kind": "list", "values": rates}})
        self.assert_ends(self.end_of(design, overflows_at=3), wanted, 2e-6)

    def test_a_wrapped_model(self):
        self.assert_ends(self.end_of(self.designs[-1], wrapped=True), self.engine_end(self.designs[-1]))
