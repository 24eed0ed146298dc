"""Runs the export through Transformers' Trainer."""

import unittest

import torch
import transformers
from designs import RATES, RUN
from target_case import ExportCase
from torch_target import TorchContract, epoch_of_rows


class TransformersTest(TorchContract, ExportCase):
    target = "transformers"
    # Trainer stops at max_steps.
    extra_updates = 0
    own_rates = (
        *TorchContract.own_rates,
        "linear",
        "linear to a floor",
        "cosine",
        "cosine to a floor",
        "polynomial",
        "inverse_sqrt",
        "wsd",
    )

    def fit(self, model, project, updates, *flags):
        schedule = self.module(project, *flags)
        loss = model.forward
        model.forward = lambda row: {"loss": loss()}
        more = {"max_steps": updates} if updates > RUN["steps"] else {}
        arguments = transformers.TrainingArguments(
            self.folder / "output",
            **schedule.ARGUMENTS | more,
            per_device_train_batch_size=2,
            use_cpu=True,
            save_strategy="no",
            disable_tqdm=True,
            report_to=[],
        )
        rows = [{"row": row} for row in epoch_of_rows(project)]
        trainer = getattr(schedule, "ScheduledTrainer", transformers.Trainer)(
            model, arguments, train_dataset=rows
        )
        trainer.remove_callback(transformers.PrinterCallback)
        trainer.train()

    def test_arguments_alone_serve_a_design_with_no_decay(self):
        warmup = {"kind": "points", "points": [{"at": 0, "value": 0}, {"at": 5, "value": 2e-5}]}
        for rate in warmup, RATES["cosine"], {**RATES["wsd to a floor"], "warmup": 0, "shape": "cosine"}:
            self.assert_applies({**RUN, "optimizer": {"kind": "adam"}, "lr": rate, "accumulate": 2})
            self.assertNotIn("import", self.text)

    def test_trainer_may_spare_biases_and_norms(self):
        for rate, plain in (RATES["cosine"], True), (RATES["wsd to a floor"], False):
            design = {**RUN, "optimizer": {"kind": "adamw"}, "weight_decay": 0.2, "lr": rate}
            schedule = self.module(design, "--spare-norms")
            self.assertEqual(hasattr(schedule, "ScheduledTrainer"), not plain)
            arguments = transformers.TrainingArguments(self.folder, **schedule.ARGUMENTS, use_cpu=True)
            model = torch.nn.Sequential(torch.nn.Linear(2, 3), torch.nn.LayerNorm(3))
            trainer = getattr(schedule, "ScheduledTrainer", transformers.Trainer)(model, arguments)
            trainer.create_optimizer_and_scheduler(arguments.max_steps)
            for planned in self.planned(design, "lr"):
                decayed, spared = trainer.optimizer.param_groups
                self.assertEqual([one.shape for one in decayed["params"]], [(3, 2)])
                self.assertEqual((decayed["weight_decay"], spared["weight_decay"]), (0.2, 0))
                for group in decayed, spared:
                    self.assertAlmostEqual(group["lr"], planned, delta=1e-12)
                trainer.optimizer.step()
                trainer.lr_scheduler.step()

    def test_its_code_holds_past_the_end(self):
        self.assert_applies({**RUN, "lr": RATES["cyclic"]}, extra_updates=5)


if __name__ == "__main__":
    unittest.main()
