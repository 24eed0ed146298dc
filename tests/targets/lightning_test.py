"""Runs the export through Lightning's Trainer."""

import logging
import sys
import unittest

import lightning
from designs import RUN, VALLEY
from lightning.pytorch.callbacks import BaseFinetuning
from situations import Situations
from target_case import ExportCase
from torch_case import torch
from torch_target import TorchContract, epoch_of_rows

logging.getLogger("lightning.pytorch").setLevel(logging.ERROR)
QUIET = dict.fromkeys(
    ["logger", "enable_checkpointing", "enable_progress_bar", "enable_model_summary"], False
)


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
        trainer = lightning.Trainer(
            **schedule.TRAINER_ARGUMENTS | {"max_steps": updates}, **QUIET, accelerator="cpu"
        )
        trainer.fit(Model(), torch.utils.data.DataLoader(epoch_of_rows(project), batch_size=2))

    def test_a_backbone_that_a_callback_unfreezes_keeps_its_tenth_under_a_new_design(self):
        class Unfreezing(BaseFinetuning):
            def freeze_before_training(self, module):
                self.freeze(module.body)

            def finetune_function(self, module, epoch, optimizer):
                if epoch == 0:
                    self.unfreeze_and_add_param_group(module.body, optimizer)

        class Model(lightning.LightningModule):
            def __init__(self):
                super().__init__()
                self.body, self.head = torch.nn.Linear(1, 1), torch.nn.Linear(1, 1)

            def training_step(self, batch):
                return self.head(self.body(batch)).sum()

            def configure_optimizers(self):
                return sys.modules["schedule"].configure_optimizers(self)

        for peak, steps, saved in (0.1, 8, None), (0.01, 16, self.folder / "last.ckpt"):
            self.module({**RUN, "lr": {"kind": "wsd", "peak": peak, "warmup": 4, "decay": 1}})
            trainer = lightning.Trainer(max_steps=steps, callbacks=[Unfreezing()], **QUIET, accelerator="cpu")
            trainer.fit(Model(), torch.utils.data.DataLoader(torch.zeros(4, 1)), ckpt_path=saved)
            trainer.save_checkpoint(self.folder / "last.ckpt")
            self.assert_close(
                [one["lr"] for one in trainer.optimizers[0].param_groups], [peak, peak / 10], "lr"
            )

    def test_a_run_is_resumed_with_its_own_optimizer(self):
        class Model(lightning.LightningModule):
            def __init__(self, schedule=None):
                super().__init__()
                self.layer, self.schedule = torch.nn.Linear(1, 1), schedule

            def training_step(self, batch):
                return self.layer(batch).sum()

            def configure_optimizers(self):
                groups = [{"params": [self.layer.weight]}, {"params": [self.layer.bias], "weight_decay": 0}]
                optimizer = torch.optim.SGD(groups, 0.1, momentum=0.5, weight_decay=0.25)
                if self.schedule:
                    return self.schedule.scheduled(optimizer)
                scheduler = torch.optim.lr_scheduler.ConstantLR(optimizer, 1)
                return {"optimizer": optimizer, "lr_scheduler": {"scheduler": scheduler, "interval": "step"}}

        lowered = {"kind": "constant", "value": 0.05, "past": [{"until": 6, "steps": 16, "curve": 0.1}]}
        schedule = self.module({"lrlab": 1, "steps": 16, "optimizer": {"kind": "adamw"}, "lr": lowered})
        for model, steps, saved in (Model(), 4, None), (Model(schedule), 8, self.folder / "last.ckpt"):
            trainer = lightning.Trainer(max_steps=steps, max_epochs=-1, **QUIET, accelerator="cpu")
            trainer.fit(model, torch.utils.data.DataLoader(torch.zeros(4, 1)), ckpt_path=saved)
            trainer.save_checkpoint(self.folder / "last.ckpt")
        self.assertEqual(
            [(one["lr"], one["momentum"], one["weight_decay"]) for one in trainer.optimizers[0].param_groups],
            [(0.05, 0.5, 0.25), (0.05, 0.5, 0)],
        )

    def test_lbfgs_gets_its_closure_unless_batches_accumulate(self):
        project = {**VALLEY, "lr": 0.1, "optimizer": {"kind": "lbfgs", "max_iter": 2}}
        torch.testing.assert_close(self.path(project), self.engine_path(project), rtol=1e-6, atol=0)
        self.assertRegex(self.refusal({**project, "accumulate": 2}, self.target), "lbfgs.*is pytorch")


class LightningSituationsTest(Situations, ExportCase):
    target, loop = "lightning", "in_lightning"
    waits_for_updates = False


if __name__ == "__main__":
    unittest.main()
