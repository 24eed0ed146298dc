"""Trains with Transformers' Trainer for a window to follow: followed_trainer.py OUTPUT [CHECKPOINT].

Afresh, it waits for a line of input after steps 30 and 70. From a checkpoint it uses the `schedule.py`
beside OUTPUT, and ends by printing the settings that it trained with.
"""

import json
import os
import sys
from pathlib import Path

os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_DISABLE_TELEMETRY="1")

import torch
import transformers


class Model(torch.nn.Linear):
    def forward(self, inputs, labels):
        return {"loss": (super().forward(inputs) - labels).square().mean()}


class Wait(transformers.TrainerCallback):
    def on_step_begin(self, arguments, state, control, **_):
        if state.global_step in (30, 70) and not sys.stdin.readline():
            sys.exit()


output, *checkpoint = sys.argv[1:]
arguments = transformers.TrainingArguments(
    output,
    max_steps=400,
    learning_rate=0.01,
    warmup_steps=20,
    lr_scheduler_type="cosine",
    weight_decay=0.07,
    max_grad_norm=0.5,
    logging_steps=1,
    save_steps=25,
    report_to="tensorboard",
    use_cpu=True,
    disable_tqdm=True,
)
kind = transformers.Trainer
if checkpoint:
    sys.path.insert(0, str(Path(output).parent))
    from schedule import ScheduledTrainer

    kind = ScheduledTrainer
rows = [{"inputs": torch.full((1,), row / 64), "labels": torch.ones(1)} for row in range(64)]
trainer = kind(Model(1, 1), arguments, train_dataset=rows, callbacks=[] if checkpoint else [Wait()])
trainer.remove_callback(transformers.PrinterCallback)
trainer.train(*checkpoint)
decays = [group["weight_decay"] for group in trainer.optimizer.param_groups if group["params"]]
print(json.dumps({"decays": decays, "clip": trainer.args.max_grad_norm}))
