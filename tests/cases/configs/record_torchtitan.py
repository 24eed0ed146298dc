"""python record_torchtitan.py NEW TOML FIRST: the folders of the package in three versions."""

import functools
import sys
from pathlib import Path
from types import SimpleNamespace

from torch.optim.lr_scheduler import LambdaLR
from trainer_code import as_flags, as_toml, definitions, optimizer_at, rates_of, write_cases

NEW, TOML, FIRST = map(Path, sys.argv[1:])
DEFAULTS = {
    "warmup_steps": 200,
    "total_steps": None,
    "decay_ratio": None,
    "decay_type": "linear",
    "min_lr_factor": 0.0,
}


def rates(factor_of, steps):
    optimizer = optimizer_at(3e-4)
    scheduler = LambdaLR(optimizer, factor_of)
    return rates_of(optimizer, steps, lambda _: scheduler.step())


def in_toml(settings, steps=60):
    code = definitions(
        TOML / "components/lr_scheduler.py",
        {"build_lr_schedulers"},
        functools=functools,
        LRSchedulersContainer=lambda _, factor: factor,
    )
    factor_of = code["build_lr_schedulers"](None, SimpleNamespace(**DEFAULTS | settings), steps)
    text = f"[optimizer]\nlr = 3e-4\n[lr_scheduler]\n{as_toml(settings)}[training]\nsteps = {steps}\n"
    return {"text": text, "lr": rates(factor_of, steps)}


def in_flags(settings, steps=60):
    (file,) = NEW.rglob("lr_scheduler.py")
    code = definitions(file, {"__init__"}, functools=functools, _HostLambdaLR=lambda _, factor: factor)
    container = SimpleNamespace()
    code["__init__"](
        container, SimpleNamespace(**DEFAULTS | settings), optimizers=[None], training_steps=steps
    )
    flags = {"optimizer.lr": 3e-4, "training.steps": steps} | {
        f"lr_scheduler.{key}": value for key, value in settings.items()
    }
    return {
        "text": as_flags("torchrun -m torchtitan.train", flags),
        "lr": rates(container.schedulers[0], steps),
    }


def in_first_toml(warmup, steps=60):
    factor_of = definitions(FIRST / "optimizer.py", {"linear_warmup_linear_decay"})[
        "linear_warmup_linear_decay"
    ]
    text = f"[optimizer]\nlr = 3e-4\n[training]\nwarmup_steps = {warmup}\nsteps = {steps}\n"
    return {"text": text, "lr": rates(functools.partial(factor_of, warmup, max(1, steps - warmup)), steps)}


CASES = {
    "a warm-up longer than the run": in_toml({}),
    "linear": in_toml({"warmup_steps": 8}),
    "no warm-up": in_toml({"warmup_steps": 0, "decay_type": "cosine", "min_lr_factor": 0.1}),
    "stable": in_toml({"warmup_steps": 5, "decay_ratio": 0.175, "decay_type": "sqrt", "min_lr_factor": 0.05}),
    "a decay that does not fit": in_toml({"warmup_steps": 20, "decay_ratio": 0.8, "decay_type": "cosine"}),
    "no decay": in_toml({"warmup_steps": 5, "decay_ratio": 0.0}),
    "cut short": in_toml({"warmup_steps": 5, "total_steps": 100}),
    "flags": in_flags({"warmup_steps": 5, "decay_ratio": 0.5, "decay_type": "cosine", "min_lr_factor": 0.1}),
    "the first configs": in_first_toml(9),
}
write_cases(
    "torchtitan.json", [{"name": name, "format": "torchtitan"} | case for name, case in CASES.items()]
)
