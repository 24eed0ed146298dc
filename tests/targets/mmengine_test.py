"""Runs the export through MMEngine's Runner."""

import unittest
from unittest import mock

from designs import RUN
from mmengine.model import BaseModel
from mmengine.runner import Runner
from situations import Situations
from target_case import ExportCase
from torch_case import torch
from torch_target import TorchContract, epoch_of_rows, epochs_for

SETTINGS = ("optim_wrapper", "param_scheduler", "train_cfg")


class Model(BaseModel):
    def __init__(self, network):
        super().__init__()
        self.loss = network.forward
        for name, member in [*network.named_children(), *network.named_parameters(recurse=False)]:
            setattr(self, name, member)

    def forward(self, *rows, mode):
        return {"loss": self.loss()}


class MmengineTest(TorchContract, ExportCase):
    target = "mmengine"

    def fit(self, model, project, updates, *flags):
        config = vars(self.module(project, *flags))
        settings = {key: config[key] for key in SETTINGS}
        loop, accumulate = settings["train_cfg"], project.get("accumulate", 1)
        key, length = (
            ("max_epochs", epochs_for) if loop["by_epoch"] else ("max_iters", lambda n: n * accumulate)
        )
        self.assertEqual(loop[key], length(RUN["steps"]))
        loop[key] = length(updates)
        # A loop that counts batches sleeps whenever they run out.
        rows = epoch_of_rows(project) * (1 if loop["by_epoch"] else epochs_for(updates))
        batches = torch.utils.data.DataLoader([(row,) for row in rows], batch_size=2)
        # Its survey of the machine runs compilers, and takes longer than the training.
        with mock.patch.object(Runner, "_log_env"):
            Runner(
                Model(model).to("cpu"),
                str(self.folder),
                train_dataloader=batches,
                default_hooks={"checkpoint": None},
                log_level="ERROR",
                # Runners of one name share a logger, and by default the name is the second they start in.
                experiment_name=self.folder.name,
                **settings,
            ).train()


class MmengineSituationsTest(Situations, ExportCase):
    target, loop = "mmengine", "in_mmengine"
    waits_for_updates = False


if __name__ == "__main__":
    unittest.main()
