"""Runs the export through Lightning's Trainer."""

import logging
import unittest

import lightning
from designs import RUN, VALLEY
from situations import Situations
from target_case import ExportCase
from torch_case import torch
from torch_target import TorchContract, epoch_of_rows

logging.getLogger("lightning.pytorch").setLevel(logging.ERROR)


class LightningTest(TorchContract, ExportCase):
    target = "lightning"

    def fit(self, model, project, updates, *flags):
        schedule = self.module(project, *flags)

        class Model(lightning.LightningModule):
            def __init__(self):
                super().__init__()
                self.network = model

            def training_step(self, batch):
                return self.network()

            def configure_optimizers(self):
                return schedule.configure_optimizers(self.network)

        self.assertEqual(schedule.TRAINER_ARGUMENTS["max_steps"], RUN["steps"])
        quiet = dict.fromkeys(
            ["logger", "enable_checkpointing", "enable_progress_bar", "enable_model_summary"], False
        )
        trainer = lightning.Trainer(
            **schedule.TRAINER_ARGUMENTS | {"max_steps": updates}, **quiet, accelerator="cpu"
        )
        trainer.fit(Model(), torch.utils.data.DataLoader(epoch_of_rows(project), batch_size=2))

    def test_lbfgs_gets_its_closure_unless_batches_accumulate(self):
        project = {**VALLEY, "lr": 0.1, "optimizer": {"kind": "lbfgs", "max_iter": 2}}
        torch.testing.assert_close(self.path(project), self.engine_path(project), rtol=1e-6, atol=0)
        self.assertRegex(self.refusal({**project, "accumulate": 2}, self.target), "lbfgs.*is pytorch")


class LightningSituationsTest(Situations, ExportCase):
    target, loop = "lightning", "in_lightning"
    waits_for_updates = False


if __name__ == "__main__":
    unittest.main()
