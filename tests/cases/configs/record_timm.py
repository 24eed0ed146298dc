"""python record_timm.py TRAIN_PY, whose parser gives the defaults. The schedulers are timm's."""

import argparse
import ast
import sys
from pathlib import Path

import timm.utils
from timm.scheduler import create_scheduler
from trainer_code import as_flags, optimizer_at, write_cases

EPOCH = 4
statements = [
    node for node in ast.parse(Path(sys.argv[1]).read_text()).body if isinstance(node, ast.Assign | ast.Expr)
]
script = {"argparse": argparse, "utils": timm.utils}
exec("\n".join(text for text in map(ast.unparse, statements) if "parser" in text or "group" in text), script)


def case(settings):
    text = as_flags("python train.py", {"opt": "sgd", "lr": 0.1, "epochs": 12, "warmup_epochs": 2} | settings)
    arguments, _ = script["parser"].parse_known_args(text.split()[2:])
    vars(arguments).update({key: value for key, value in settings.items() if key.startswith("lr_")})
    optimizer, rates = optimizer_at(arguments.lr), []
    scheduler, epochs = create_scheduler(arguments, optimizer, updates_per_epoch=EPOCH)
    for epoch in range(epochs):
        for _ in range(EPOCH):
            rates.append(optimizer.param_groups[0]["lr"])
            if scheduler:
                scheduler.step_update(num_updates=len(rates))
        if scheduler:
            scheduler.step(epoch + 1)
    return {"text": text, "format": "timm", "steps_per_epoch": EPOCH, "lr": rates}


CASES = {
    "cosine": {"min_lr": 1e-3, "cooldown_epochs": 2},
    "no warm-up": {"warmup_epochs": 0},
    "cycles": {"epochs": 4, "lr_cycle_limit": 3, "min_lr": 1e-3},
    "growing cycles": {
        "epochs": 3,
        "lr_cycle_limit": 3,
        "lr_cycle_mul": 1.5,
        "lr_cycle_decay": 0.8,
        "cooldown_epochs": 1,
    },
    "bent": {"lr_k_decay": 1.5},
    "poly": {"sched": "poly", "decay_rate": 2.0, "min_lr": 1e-3},
    "straight": {"sched": "poly", "decay_rate": 1.0},
    "tanh": {"sched": "tanh", "min_lr": 1e-3},
    "tanh at once": {"sched": "tanh", "warmup_epochs": 0},
    "step": {"sched": "step", "decay_epochs": 2.4, "decay_rate": 0.9, "epochs": 14, "cooldown_epochs": 3},
    "step of a tenth": {"sched": "step", "decay_epochs": 0.1, "decay_rate": 0.99},
    "multistep": {"sched": "multistep", "decay_milestones": [5, 9]},
    "early milestones": {"sched": "multistep", "decay_milestones": [2, 6], "warmup_epochs": 3},
    "constant": {"sched": "constant"},
    "none": {"sched": "none"},
    "wsd": {"sched": "wsd", "decay_epochs": 0.3, "min_lr": 1e-3, "cooldown_epochs": 1},
    "wsd exp": {"sched": "wsd", "decay_epochs": 4, "lr_decay_fn": "exp"},
    "rsqrt": {"sched": "rsqrt", "decay_epochs": 3, "min_lr": 1e-3},
}
WAYS = {"": {}, " with a prefix": {"warmup_prefix": True}, " on updates": {"sched_on_updates": True}}
WAYS[" with both"] = WAYS[" with a prefix"] | WAYS[" on updates"]
write_cases(
    "timm.json",
    [
        {"name": name + way} | case(settings | more)
        for name, settings in CASES.items()
        for way, more in WAYS.items()
    ],
)
