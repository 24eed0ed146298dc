"""Trains a tiny model with the installed Trainer and records what each update applied."""

import json
import math
import shutil
import tempfile
from pathlib import Path

import torch
import transformers
from recording import applied_values, write_cases

MAJOR = transformers.__version__.split(".")[0]


def scheduled(kind, warmup=6, **kwargs):
    return {"lr_scheduler_type": kind, "warmup_steps": warmup, "lr_scheduler_kwargs": kwargs}


def stable(warmup=6, decay=10, **kwargs):
    return scheduled("warmup_stable_decay", warmup, num_decay_steps=decay, **kwargs)


# Each with the curve kind that says it best.
ARGUMENTS = {
    "4": {
        "ratio": ("cosine", {"lr_scheduler_type": "cosine", "warmup_ratio": 0.11}),
        "steps beat ratio": ("linear", {"warmup_steps": 4, "warmup_ratio": 0.5}),
        "stable steps": ("wsd", stable(num_stable_steps=14)),
    },
    "5": {
        "defaults": ("linear", {}),
        "share": ("linear", {"warmup_steps": 0.11, "gradient_accumulation_steps": 2}),
        "round share": ("linear", {"warmup_steps": 0.2}),
        "epochs": ("cosine", scheduled("cosine", 0.1) | {"max_steps": -1, "num_train_epochs": 2.3}),
        "all warm-up": ("formula", scheduled("cosine", 50)),
        "constant": ("constant", scheduled("constant")),
        "warm constant": ("points", scheduled("constant_with_warmup")),
        "cosine": ("cosine", scheduled("cosine") | {"adam_beta1": 0.8, "adam_beta2": 0.95}),
        "cosine waves": ("formula", scheduled("cosine", num_cycles=1.5)),
        "one restart": ("cosine", scheduled("cosine_with_restarts")),
        "cold restarts": ("restarts", scheduled("cosine_with_restarts", 0, num_cycles=3)),
        "warm restarts": ("ramped", scheduled("cosine_with_restarts", num_cycles=3)),
        "polynomial": ("polynomial", scheduled("polynomial")),
        "squared": ("polynomial", scheduled("polynomial", power=2, lr_end=1e-5)),
        "inverse root": ("inverse_sqrt", scheduled("inverse_sqrt")),
        "cold inverse root": ("formula", scheduled("inverse_sqrt", 0)),
        "timescale": ("formula", scheduled("inverse_sqrt", timescale=20)),
        "floor": ("cosine", scheduled("cosine_with_min_lr", min_lr=2e-5)),
        "floor share": ("formula", scheduled("cosine_with_min_lr", min_lr_rate=0.1, num_cycles=1)),
        "early": ("formula", scheduled("cosine_warmup_with_min_lr", min_lr_rate=0.1)),
        "early start": ("formula", scheduled("cosine_warmup_with_min_lr", min_lr=1e-5, warmup_lr_rate=0.2)),
        "stable": ("wsd", stable()),
        "stable root": ("wsd", stable(decay_type="1-sqrt")),
        "stable cold floor": ("wsd", stable(0, decay_type="linear", min_lr_ratio=0.1)),
        "stable floor": ("ramped", stable(min_lr_ratio=0.1, num_stable_steps=5, decay_type="1-sqrt")),
        "stable cosine": ("formula", stable(warmup_type="cosine", num_cycles=1.5)),
        "stable overlap": ("formula", stable(decay=28, warmup_type="1-sqrt", decay_type="linear")),
        "sgd": ("linear", {"optim": "sgd", "optim_args": "momentum=0.8, nesterov=True", "weight_decay": 0.1}),
        "rmsprop": ("linear", {"optim": "rmsprop", "optim_args": "alpha=0.9", "adam_beta1": 0.5}),
        "adagrad": ("linear", {"optim": "adagrad", "weight_decay": 0.02}),
    },
}
LOGGED = {
    "4": {"cosine": scheduled("cosine", 23), "waves": scheduled("cosine_with_restarts", 23, num_cycles=2)},
    "5": {
        "cosine": scheduled("cosine_with_min_lr", 23, min_lr=2e-5),
        "linear": scheduled("linear", 7),
        "stable": stable(23, 45, decay_type="1-sqrt"),
        "waves": scheduled("cosine_with_restarts", 23, num_cycles=2),
    },
}
ROWS = [{"x": torch.ones(2)}] * 88


class Model(torch.nn.Linear):
    def forward(self, x):
        return {"loss": super().forward(x).square().mean()}


def train(arguments, state_file=None):
    with tempfile.TemporaryDirectory() as folder, applied_values() as values:
        quiet = {"use_cpu": True, "report_to": [], "save_strategy": "no", "disable_tqdm": True}
        settings = transformers.TrainingArguments(folder, **quiet, **arguments)
        trainer = transformers.Trainer(Model(2, 1), settings, train_dataset=ROWS)
        trainer.train()
        if state_file:
            trainer.save_state()
            shutil.copy(Path(folder, "trainer_state.json"), state_file)
    return values, settings


cases = []
for name, (kind, changes) in ARGUMENTS[MAJOR].items():
    arguments = {"learning_rate": 3e-4, "max_steps": 30} | changes
    values, settings = train(arguments)
    case = {"name": name, "kind": kind, "config": arguments}
    if arguments["max_steps"] < 0:
        case["steps_per_epoch"] = math.ceil(len(ROWS) / settings.train_batch_size)
    cases.append(case | values)
    if name in ("ratio", "cosine"):
        saved = json.loads(settings.to_json_string()) | {"output_dir": "out", "logging_dir": "out"}
        cases.append({"name": "every argument", "kind": kind, "config": saved | {"run_name": "out"}} | values)
for name, changes in LOGGED[MAJOR].items():
    file = f"state{MAJOR}-{name}.json"
    values, _ = train({"learning_rate": 3e-4, "max_steps": 120, "logging_steps": 10} | changes, file)
    kind = {"stable": "wsd", "waves": "points"}.get(name, name)
    cases.append({"name": "log of " + name, "kind": kind, "file": file, "lr": values["lr"]})
write_cases(f"transformers{MAJOR}.json", "Transformers " + transformers.__version__, cases)
