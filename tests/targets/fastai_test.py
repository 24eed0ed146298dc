"""Runs the export through fastai's Learner."""

import unittest

from fastai.basics import DataLoader, DataLoaders, Learner
from situations import Situations
from target_case import ExportCase
from torch_target import TorchContract, epoch_of_rows, epochs_for


class FastaiTest(TorchContract, ExportCase):
    target = "fastai"

    def fit(self, model, project, updates, *flags):
        schedule = self.module(project, *flags)
        loss = model.forward
        model.forward = lambda rows: loss()
        rows = [(row, row) for row in epoch_of_rows(project)]
        batches = DataLoaders(DataLoader(rows, bs=2), DataLoader(rows[:4], bs=2), device="cpu")
        learn = Learner(batches, model, loss_func=lambda made, _: made.float(), path=self.folder)
        with learn.no_logging():
            exec(
                schedule.__doc__.split("\n\n")[1].strip(),
                {"schedule": schedule, "learn": learn, "epochs": epochs_for(updates)},
            )


class FastaiSituationsTest(Situations, ExportCase):
    target, loop = "fastai", "in_fastai"
    waits_for_updates = False
    # Its losses are floats.
    closeness = 1e-6


if __name__ == "__main__":
    unittest.main()
