"""Runs the export through Transformers' Trainer."""

import unittest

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

    def test_its_code_holds_past_the_end(self):
        self.assert_applies({**RUN, "lr": RATES["cyclic"]}, extra_updates=5)


if __name__ == "__main__":
    unittest.main()
