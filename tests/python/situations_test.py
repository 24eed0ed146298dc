"""The package and the PyTorch export in a plain loop."""

import copy
import importlib
import pickle
import shutil
import unittest

from engine_client import ROOT
from loops import Job, Valley
from loops.plain import optimizer_and_scheduler
from situations import GROUPED, PLAIN, SWITCHING, Situations
from target_case import ExportCase
from torch_case import torch


class PlainLoop(Situations):
    loop = "plain"
    waits_for_updates = False

    def made(self, project, model=None, variant=""):
        job = Job(str(self.design_file(project)), "", 0, variant=variant)
        return optimizer_and_scheduler(model or Valley(job), job)

    def scheduler_for(self, optimizer, project):
        if self.target:
            return self.module(project).make_scheduler(optimizer)
        return importlib.import_module("lrlab").scheduler(optimizer, self.design_file(project))

    def test_the_optimizer_may_load_last_or_be_your_own(self):
        self.assert_resumes(SWITCHING, SWITCHING | {"lr": 0.002}, variant="late")
        self.assert_resumes(PLAIN, PLAIN | {"lr": 0.002, "momentum": 0.5}, variant="own")

    def test_a_distributed_checkpoint(self):
        for design, case in self.each_design():
            with case:
                self.assert_resumes(design, design, variant="dcp")

    def test_checkpoints_of_format_1(self):
        for name, design in ("plain", PLAIN), ("switching", SWITCHING):
            with self.subTest(name):
                (self.folder / "work").mkdir(exist_ok=True)
                stored = ROOT / f"tests/cases/format-1/loops/{self.target or 'package'}-{name}.pt"
                shutil.copy(stored, self.folder / "work/checkpoint")
                self.assert_ends(self.end_of(design, resumes=True), self.engine_end(design))

    def test_your_groups_keep_their_ratios_and_later_ones_are_scheduled(self):
        group = lambda **settings: {"params": [torch.zeros(1, requires_grad=True)], **settings}  # noqa: E731
        optimizer = torch.optim.AdamW([group(lr=0.1), group()], lr=1.0)
        scheduler = self.scheduler_for(optimizer, PLAIN)
        for _ in range(6):
            optimizer.step()
            scheduler.step()
        optimizer.add_param_group(group(lr=0.5, weight_decay=0))
        optimizer.step()
        got = [(one["lr"], one["weight_decay"]) for one in optimizer.param_groups]
        torch.testing.assert_close(got, [(0.003, 0.5), (0.03, 0.5), (0.015, 0.0)])

    def test_named_groups_with_no_decay_keep_none(self):
        pairs = [(name, decay) for name in ("slow", "fast") for decay in (0.1, 0)]
        optimizer = torch.optim.SGD(
            [{"params": [torch.zeros(1)], "name": a, "weight_decay": b} for a, b in pairs]
        )
        self.scheduler_for(optimizer, GROUPED)
        self.assertEqual([one["weight_decay"] for one in optimizer.param_groups], [0.5, 0, 0.5, 0])

    def test_a_later_group_follows_the_fastest_of_several(self):
        optimizer, scheduler = self.made(GROUPED)
        optimizer.add_param_group({"params": [late := torch.ones(1, requires_grad=True)]})
        for _ in range(7):
            late.grad = torch.ones(1)
            optimizer.step()
            scheduler.step()
        self.assertEqual(optimizer.param_groups[2]["lr"], optimizer.param_groups[1]["lr"])
        self.assertEqual(optimizer.state[late]["step"], 1)

    def test_the_scheduler_pickles_and_goes_on(self):
        _, scheduler = self.made(SWITCHING | {"lr": {"kind": "formula", "expr": "1 / (1 + t)"}})
        for twin in pickle.loads(pickle.dumps(scheduler)), copy.deepcopy(scheduler):
            frozen = twin.optimizer.param_groups[1]["params"][0]
            frozen.grad = torch.ones_like(frozen)
            twin.optimizer.step()
            twin.step()
            self.assertEqual((twin.get_last_lr(), len(twin.optimizer.state)), ([0.005, 0], 0))

    def test_norms_are_spared_and_a_group_may_differ(self):
        model = torch.nn.Sequential(torch.nn.Linear(2, 2), torch.nn.LayerNorm(2), torch.nn.Linear(2, 2))
        design = {key: one for key, one in PLAIN.items() if key != "model"} | {"spare_norms": True}
        groups = [{"name": "head", "match": ["2.*"], "spare_norms": False}, {"name": "body", "match": ["*"]}]
        optimizer, _ = self.made(design | {"groups": groups}, model)
        got = [(one["name"], len(one["params"]), one["weight_decay"]) for one in optimizer.param_groups]
        self.assertEqual(got, [("head", 2, 0.5), ("body", 1, 0.5), ("body/spared", 3, 0)])
        with self.assertWarnsRegex(UserWarning, "spares biases and norms"):
            self.made(design, model, variant="own")


class PackageTest(PlainLoop, ExportCase):
    target = None


class ExportTest(PlainLoop, ExportCase):
    target = "pytorch"


if __name__ == "__main__":
    unittest.main()
