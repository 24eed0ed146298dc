"""python record_axolotl.py FOLDER, where FOLDER holds the packages `axolotl` and `llamafactory`."""

import logging
import runpy
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import torch
import transformers
from trainer_code import as_yaml, definitions, optimizer_at, write_cases

PACKAGES = Path(sys.argv[1])
STEPS = 70


class Settings(dict):
    __getattr__ = dict.get


def applied(scheduler_of, lr):
    optimizer = optimizer_at(lr)
    scheduler, values = scheduler_of(optimizer), {"lr": [], "momentum": []}
    for _ in range(STEPS):
        values["lr"].append(optimizer.param_groups[0]["lr"])
        values["momentum"].append(optimizer.param_groups[0]["betas"][0])
        optimizer.step()
        scheduler.step()
    return values if len(set(values["momentum"])) > 1 else {"lr": values["lr"]}


def arguments_of(**given):
    return transformers.TrainingArguments(tempfile.gettempdir(), report_to=[], use_cpu=True, **given)


class PlainTrainer:
    create_scheduler = transformers.Trainer.create_scheduler

    def __init__(self, arguments):
        self.args, self.lr_scheduler = arguments, None


def axolotl(settings):
    settings = {"learning_rate": 2e-4, "max_steps": STEPS} | settings
    builder = definitions(
        PACKAGES / "axolotl/core/builders/base.py", {"_configure_warmup_and_logging", "_configure_scheduler"}
    )
    owner, given = SimpleNamespace(cfg=Settings(settings)), {}
    builder["_configure_warmup_and_logging"](owner, STEPS, given)
    builder["_configure_scheduler"](owner, given)
    alternate = given.pop("alternate_lr_scheduler_type", None)
    arguments = arguments_of(learning_rate=settings["learning_rate"], **given)
    for key in (
        "lr_quadratic_warmup",
        "cosine_min_lr_ratio",
        "cosine_constant_lr_ratio",
        "jagged_restart_steps",
    ):
        setattr(arguments, key, settings.get(key))
    arguments.alternate_lr_scheduler_type = alternate
    no_plugins = SimpleNamespace(get_instance=lambda: SimpleNamespace(create_lr_scheduler=lambda **_: None))
    own = runpy.run_path(str(PACKAGES / "axolotl/utils/schedulers.py")) | {
        "OneCycleLR": torch.optim.lr_scheduler.OneCycleLR
    }
    mixin = definitions(
        PACKAGES / "axolotl/core/trainers/mixins/scheduler.py",
        {"SchedulerMixin"},
        **own,
        Trainer=PlainTrainer,
        PluginManager=no_plugins,
        LOG=logging.getLogger(),
    )["SchedulerMixin"]
    values = applied(
        lambda optimizer: mixin(arguments).create_scheduler(STEPS, optimizer), settings["learning_rate"]
    )
    return {"text": "base_model: m\nmicro_batch_size: 1\n" + as_yaml(settings), "format": "axolotl"} | values


def llama_factory(settings):
    settings = {"learning_rate": 1e-4, "max_steps": STEPS} | settings
    text = "stage: sft\nfinetuning_type: lora\n" + as_yaml(settings)
    arguments = arguments_of(**settings)
    own = definitions(PACKAGES / "llamafactory/train/trainer_utils.py", {"create_custom_scheduler"})
    own["create_custom_scheduler"](arguments, STEPS)
    values = applied(
        lambda optimizer: PlainTrainer(arguments).create_scheduler(STEPS, optimizer),
        settings["learning_rate"],
    )
    return {"text": text, "format": "llama-factory"} | values


AXOLOTL = {
    "defaults": {},
    "a share is rounded down": {"warmup_ratio": 0.11},
    "a warm-up of one step has two": {"warmup_steps": 1, "lr_scheduler": "linear"},
    "floor": {"warmup_steps": 7, "cosine_min_lr_ratio": 0.1},
    "floor and rest": {"warmup_steps": 7, "cosine_min_lr_ratio": 0.1, "cosine_constant_lr_ratio": 0.77},
    "a rest needs a floor": {"warmup_steps": 7, "cosine_constant_lr_ratio": 0.5},
    "a floor needs a cosine": {"warmup_steps": 7, "lr_scheduler": "linear", "cosine_min_lr_ratio": 0.1},
    "quadratic": {"warmup_steps": 9, "lr_quadratic_warmup": True, "cosine_min_lr_ratio": 0.1},
    "rex": {"warmup_steps": 9, "lr_scheduler": "rex", "cosine_min_lr_ratio": 0.05},
    "rex at once": {"warmup_steps": 0, "lr_scheduler": "rex"},
    "one cycle": {"warmup_steps": 14, "lr_scheduler": "one_cycle", "lr_div_factor": 3},
    "one cycle's arguments": {
        "lr_scheduler": "one_cycle",
        "lr_scheduler_kwargs": {
            "pct_start": 0.4,
            "anneal_strategy": "linear",
            "three_phase": True,
            "cycle_momentum": False,
        },
    },
    "stable": {
        "warmup_steps": 5,
        "lr_scheduler": "warmup_stable_decay",
        "lr_scheduler_kwargs": {"num_decay_steps": 20},
    },
}
LLAMA_FACTORY = {
    "defaults": {},
    "cosine": {"lr_scheduler_type": "cosine", "warmup_steps": 0.11},
    "a third is stable": {"lr_scheduler_type": "warmup_stable_decay", "warmup_steps": 6},
    "a third is stable whatever the decay": {
        "lr_scheduler_type": "warmup_stable_decay",
        "lr_scheduler_kwargs": {"num_decay_steps": 10},
    },
}
write_cases("axolotl.json", [{"name": name} | axolotl(settings) for name, settings in AXOLOTL.items()])
write_cases(
    "llama_factory.json",
    [{"name": name} | llama_factory(settings) for name, settings in LLAMA_FACTORY.items()],
)
