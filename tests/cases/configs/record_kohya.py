"""python record_kohya.py SD_SCRIPTS DIFFUSERS, given a checkout and the folder of that package."""

import ast
import enum
import importlib
import sys
from pathlib import Path
from types import SimpleNamespace

import transformers
from torch.optim.lr_scheduler import LambdaLR
from trainer_code import as_toml, definitions, optimizer_at, rates_of, write_cases

DIFFUSERS = definitions(
    Path(sys.argv[2], "optimization.py"),
    {"SchedulerType", "get_piecewise_constant_schedule"},
    Enum=enum.Enum,
    LambdaLR=LambdaLR,
)
CODE = definitions(
    Path(sys.argv[1], "library/train_util.py"),
    {"get_scheduler_fix", "is_schedulefree_optimizer"},
    ast=ast,
    importlib=importlib,
    SchedulerType=transformers.SchedulerType,
    TYPE_TO_SCHEDULER_FUNCTION=importlib.import_module(
        "transformers.optimization"
    ).TYPE_TO_SCHEDULER_FUNCTION,
    DiffusersSchedulerType=DIFFUSERS["SchedulerType"],
    DIFFUSERS_TYPE_TO_SCHEDULER_FUNCTION={
        DIFFUSERS["SchedulerType"].PIECEWISE_CONSTANT: DIFFUSERS["get_piecewise_constant_schedule"]
    },
)
DEFAULTS = {
    "optimizer_type": "",
    "lr_scheduler": "constant",
    "lr_warmup_steps": 0,
    "lr_decay_steps": 0,
    "lr_scheduler_num_cycles": 1,
    "lr_scheduler_power": 1,
    "lr_scheduler_type": "",
} | dict.fromkeys(["lr_scheduler_timescale", "lr_scheduler_min_lr_ratio", "lr_scheduler_args"])


def case(settings, processes):
    settings = {"learning_rate": 1e-4, "max_train_steps": 50} | settings
    optimizer = optimizer_at(settings["learning_rate"])
    optimizer.param_groups[0]["lr"] = settings.get("unet_lr", settings["learning_rate"])
    scheduler = CODE["get_scheduler_fix"](SimpleNamespace(**DEFAULTS | settings), optimizer, processes)
    # Accelerate steps it once for each process.
    rates = rates_of(optimizer, 50, lambda _: [scheduler.step() for _ in range(processes)])
    text = 'network_module = "networks.lora"\n[anything]\n' + as_toml(settings)
    return {"text": text, "format": "kohya", "answers": {"processes": str(processes)}, "lr": rates}


CASES = {
    "defaults": {},
    "cosine": {"lr_scheduler": "cosine", "lr_warmup_steps": 10},
    "a share": {"lr_scheduler": "linear", "lr_warmup_steps": 0.15},
    "warm-up": {"lr_scheduler": "constant_with_warmup", "lr_warmup_steps": 8},
    "restarts": {"lr_scheduler": "cosine_with_restarts", "lr_warmup_steps": 5, "lr_scheduler_num_cycles": 4},
    "even restarts": {"lr_scheduler": "cosine_with_restarts", "lr_scheduler_num_cycles": 2},
    "polynomial": {
        "lr_scheduler": "polynomial",
        "lr_warmup_steps": 6,
        "lr_scheduler_power": 2,
        "unet_lr": 3e-4,
    },
    "floor": {"lr_scheduler": "cosine_with_min_lr", "lr_warmup_steps": 6, "lr_scheduler_min_lr_ratio": 0.1},
    "inverse root": {"lr_scheduler": "inverse_sqrt", "lr_warmup_steps": 7},
    "stable": {
        "lr_scheduler": "warmup_stable_decay",
        "lr_warmup_steps": 7,
        "lr_decay_steps": 0.3,
        "lr_scheduler_min_lr_ratio": 0.2,
    },
    "stable and straight": {
        "lr_scheduler": "warmup_stable_decay",
        "lr_decay_steps": 20,
        "lr_scheduler_args": ['decay_type="linear"'],
    },
    "pieces": {"lr_scheduler": "piecewise_constant", "lr_scheduler_args": ['step_rules="1:10,0.5:31,0.1"']},
    "annealing": {
        "lr_scheduler_type": "CosineAnnealingLR",
        "lr_scheduler_args": ["T_max=200", "eta_min=1e-6"],
    },
}
write_cases(
    "kohya.json",
    [
        {"name": f"{name} on {count}"} | case(settings, count)
        for name, settings in CASES.items()
        for count in (1, 3)
    ],
)
