"""Runs the export through Transformers' Trainer."""

import unittest

import torch
import transformers
from designs import RATES, RUN
from situations import GROUPED, PLAIN, Situations
from target_case import ExportCase
from torch_target import TorchContract, epoch_of_rows


class TransformersTest(TorchContract, ExportCase):
    target = "transformers"
    # Trainer stops at max_steps.
    extra_updates = 0
    trainer_name = "ScheduledTrainer"

    def fit(self, model, project, updates, *flags):
        schedule = self.module(project, *flags)
        loss = model.forward
        model.forward = lambda row: {"loss": loss()}
        arguments = transformers.TrainingArguments(
            self.folder / "output",
            **schedule.ARGUMENTS,
            per_device_train_batch_size=2,
            use_cpu=True,
            save_strategy="no",
            disable_tqdm=True,
            logging_steps=1,
            report_to=[],
        )
        rows = [{"row": row} for row in epoch_of_rows(project)]
        self.trainer = trainer = getattr(schedule, self.trainer_name, transformers.Trainer)(
            model, arguments, train_dataset=rows
        )
        trainer.remove_callback(transformers.PrinterCallback)
        trainer.train()

    def test_arguments_alone_serve_a_design_with_no_decay(self):
        self.trainer_name = "Trainer"
        warmup = {"kind": "points", "points": [{"at": 0, "value": 0}, {"at": 5, "value": 2e-5}]}
        rates = [
            warmup,
            RATES["cosine"],
            RATES["cosine to a floor"],
            RATES["polynomial"],
            RATES["inverse_sqrt"],
        ]
        if transformers.__version__ >= "5":
            rates += [RATES["wsd"], {**RATES["wsd to a floor"], "warmup": 0, "shape": "cosine"}]
        for rate in rates:
            self.assert_applies({**RUN, "optimizer": {"kind": "adam"}, "lr": rate, "accumulate": 2})

    def test_norms_are_spared_as_trainer_does_it(self):
        for kind, flags, field in ("adamw", ["--spare-norms"], {}), ("sgd", [], {"spare_norms": True}):
            design = {
                **RUN,
                "optimizer": {"kind": kind},
                "weight_decay": 0.2,
                "lr": RATES["one_cycle"],
                **field,
            }
            schedule = self.module(design, *flags)
            arguments = transformers.TrainingArguments(
                self.folder, **schedule.ARGUMENTS, use_cpu=True, report_to=[]
            )
            model = torch.nn.Sequential(torch.nn.Linear(2, 3), torch.nn.LayerNorm(3))
            trainer = schedule.ScheduledTrainer(model, arguments)
            trainer.create_optimizer_and_scheduler(arguments.max_steps)
            for planned in self.planned(design, "lr"):
                decayed, spared = trainer.optimizer.param_groups
                self.assertEqual([one.shape for one in decayed["params"]], [(3, 2)])
                self.assertEqual((decayed["weight_decay"], spared["weight_decay"]), (0.2, 0))
                for group in decayed, spared:
                    self.assertAlmostEqual(group["lr"], planned, delta=1e-12)
                trainer.optimizer.step()
                trainer.lr_scheduler.step()

    def test_the_design_replaces_other_arguments_and_says_so(self):
        schedule = self.module({**RUN, "lr": 0.01, "optimizer": {"kind": "adamw"}, "spare_norms": True})
        arguments = transformers.TrainingArguments(self.folder, learning_rate=1.0, use_cpu=True, report_to=[])
        with self.assertWarnsRegex(UserWarning, "learning_rate"):
            trainer = schedule.ScheduledTrainer(torch.nn.Linear(1, 1), arguments)
        trainer.create_optimizer_and_scheduler(5)
        got = [(one["lr"], one["weight_decay"]) for one in trainer.optimizer.param_groups]
        self.assertEqual(got, [(0.01, 0.01), (0.01, 0)])

    def test_the_logged_rate_is_the_fastest_groups(self):
        groups = [{"name": "a", "match": ["fc1.*"], "lr_scale": 0.1}, {"name": "b", "match": ["*"]}]
        self.assert_applies({**RUN, "lr": 0.02, "groups": groups})
        self.assertEqual({row["learning_rate"] for row in self.trainer.state.log_history[:-1]}, {0.02})


class TransformersSituationsTest(Situations, ExportCase):
    target, loop = "transformers", "in_trainer"

    def test_the_arguments_alone_serve_a_run_from_the_start(self):
        design = PLAIN | {"weight_decay": 0}
        self.assert_ends(self.end_of(design, variant="plain"), self.engine_end(design))

    def test_trainers_own_checkpoint_is_resumed(self):
        design = PLAIN | {"weight_decay": 0}
        self.end_of(design, until=12, variant="plain")
        self.assert_ends(self.end_of(design, resumes=True), self.engine_end(design))

    def test_under_zero_with_a_config_that_has_its_own_optimizer_and_scheduler(self):
        self.runs_apart, self.closeness = True, 2e-5
        self.assert_resumes(GROUPED, GROUPED | {"lr": 0.002}, variant="zero")


if __name__ == "__main__":
    unittest.main()
