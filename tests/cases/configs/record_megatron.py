"""python record_megatron.py NEW OLD: checkouts of Megatron-LM, the second with --rampup-batch-size."""

import logging
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

from trainer_code import as_flags, definitions, optimizer_at, write_cases

DEFAULTS = {
    "min_lr": 0.0,
    "lr_warmup_init": 0.0,
    "lr_warmup_iters": 0,
    "lr_warmup_samples": 0,
    "lr_decay_style": "linear",
    "lr_wsd_decay_style": "exponential",
    "weight_decay_incr_style": "constant",
    "start_weight_decay": 0.01,
    "end_weight_decay": 0.01,
}


class Arguments(SimpleNamespace):
    def __getattr__(self, name):
        return None


def case(settings):
    settings = (
        {"lr": 6e-4}
        | ({} if "step_batch_size_schedule" in settings else {"global_batch_size": 16})
        | settings
    )
    root = Path(sys.argv[2 if "rampup_batch_size" in settings else 1], "megatron")
    arguments = Arguments(**DEFAULTS | settings)
    batches = runpy.run_path(str(root / "core/num_microbatches_calculator.py"))
    growth = {key: settings.get(key) for key in ("step_batch_size_schedule", "seq_length") if key in settings}
    batches["init_num_microbatches_calculator"](
        rank=1,
        rampup_batch_size=arguments.rampup_batch_size,
        global_batch_size=arguments.global_batch_size,
        micro_batch_size=1,
        data_parallel_size=1,
        **growth,
    )
    own = definitions(
        root / "core/optimizer_param_scheduler.py",
        {"OptimizerParamScheduler"},
        logging=logging,
        log_single_rank=lambda *_: None,
    )
    training = definitions(
        root / "training/training.py",
        {"get_optimizer_param_scheduler", "update_train_iters"},
        **batches | own | {"get_args": lambda: arguments, "print_rank_0": lambda _: None},
    )
    optimizer = optimizer_at(1.0)
    scheduler, values, samples = (
        training["get_optimizer_param_scheduler"](optimizer),
        {"lr": [], "weight_decay": []},
        0,
    )
    for _ in range(arguments.train_iters):
        for name, seen in values.items():
            seen.append(optimizer.param_groups[0][name])
        batches["update_num_microbatches"](samples, consistency_check=False)
        samples += batches["get_current_global_batch_size"]()
        scheduler.step(increment=batches["get_current_global_batch_size"]())
    if "weight_decay_incr_style" not in settings:
        del values["weight_decay"]
    quoted = {
        key: f'"{value}"' if key == "step_batch_size_schedule" else value for key, value in settings.items()
    }
    return {"text": as_flags("torchrun pretrain_gpt.py", quoted), "format": "megatron"} | values


ITERS = {"train_iters": 60, "lr_warmup_iters": 6, "min_lr": 6e-5}
SAMPLES = {
    "train_samples": 1000,
    "lr_warmup_samples": 100,
    "lr_decay_samples": 870,
    "min_lr": 6e-5,
    "lr_decay_style": "cosine",
}
WSD = ITERS | {"lr_decay_style": "WSD", "lr_wsd_decay_iters": 20}
CASES = {
    "defaults": {"train_iters": 40},
    "cosine and rest": ITERS | {"lr_decay_style": "cosine", "lr_decay_iters": 45, "lr_warmup_init": 1e-5},
    "cut short": ITERS | {"lr_decay_iters": 100},
    "a share of the decay": {
        "train_iters": 60,
        "lr_decay_iters": 50,
        "lr_warmup_fraction": 0.13,
        "lr_decay_style": "cosine",
    },
    "constant": ITERS | {"lr_decay_style": "constant", "lr_decay_iters": 30},
    "inverse root": ITERS | {"lr_decay_style": "inverse-square-root"},
    "inverse root to a floor": ITERS
    | {"lr_decay_style": "inverse-square-root", "min_lr": 2.5e-4, "lr_decay_iters": 25},
    "inverse root of samples": {"train_iters": 40, "lr_decay_style": "inverse-square-root"},
    "WSD halves": WSD,
    **{f"WSD {style}": WSD | {"lr_wsd_decay_style": style} for style in ("linear", "cosine", "minus_sqrt")},
    "WSD under the warm-up": WSD | {"lr_wsd_decay_iters": 58},
    "samples": SAMPLES,
    "WSD in samples": SAMPLES | {"lr_decay_style": "WSD", "lr_wsd_decay_samples": 300},
    "a batch that ramps up": SAMPLES | {"rampup_batch_size": [4, 4, 250]},
    "a ramp that outlasts the run": SAMPLES | {"train_samples": 403, "rampup_batch_size": [4, 2, 900]},
    "a batch in steps": SAMPLES | {"step_batch_size_schedule": "0:4 1K:8 3K:24", "seq_length": 10},
    "rising decay": ITERS
    | {"weight_decay_incr_style": "cosine", "start_weight_decay": 0.01, "end_weight_decay": 0.1},
}
write_cases("megatron.json", [{"name": name} | case(settings) for name, settings in CASES.items()])
