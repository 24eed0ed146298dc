"""Runs the PyTorch export through the loop that its own first lines show."""

import itertools
import textwrap
import types
import unittest

from designs import GROUPED, RUN
from target_case import ExportCase
from torch_target import TorchContract, epochs_for


def batched(items, count):
    return zip(*[iter(items)] * count, strict=True)


class PytorchLoopTest(TorchContract, ExportCase):
    target = "pytorch"

    def fit(self, model, project, updates, *flags):
        schedule = self.module(project, *flags)
        per_epoch = "--per-epoch" in flags
        names = vars(schedule) | {
            "model": model,
            "loss_of": lambda _: model(),
            "batches": range(
                (RUN["steps_per_epoch"] if per_epoch else updates) * project.get("accumulate", 1)
            ),
            "DESIGN_EPOCHS": epochs_for(updates),
            # It is new in Python 3.12.
            "itertools": types.SimpleNamespace(batched=getattr(itertools, "batched", batched)),
        }
        exec(textwrap.dedent(schedule.__doc__.split("\n\n", 1)[1]), names)

    def test_groups_are_renamed_and_stepped_once_an_epoch(self):
        stairs = {key: {**GROUPED[key], "every": 4} for key in ("lr", "momentum")} | {
            "optimizer": {"kind": "adam"}
        }
        groups = [
            {"name": "a=b", "match": ["old.*"], "frozen": 8},
            {"name": "a", "match": ["*"], "lr_scale": 2},
        ]
        design = {**RUN, **stairs, "groups": groups}
        like = {**design, "groups": [{**groups[0], "match": ["fc[2,3].weight", "fc1.bias"]}, groups[1]]}
        self.assert_applies(design, "--per-epoch", "--match", "a=b=fc[2,3].weight, fc1.bias", like=like)


if __name__ == "__main__":
    unittest.main()
