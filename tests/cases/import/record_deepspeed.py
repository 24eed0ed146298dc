"""Trains a tiny model with DeepSpeed's engine on the CPU and records what each update applied."""

import copy
import os
import tempfile

import deepspeed
import torch
from recording import applied_values, write_cases

STEPS = 30
ADAM = {
    "type": "Adam",
    "params": {"lr": 0.002, "betas": [0.8, 0.95], "weight_decay": 0.1, "torch_adam": True},
}
WARM = {"warmup_num_steps": 6}
LINEAR = WARM | {"warmup_type": "linear"}
ENDS = {"total_num_steps": STEPS}
LEVELS = {"warmup_min_lr": 1e-4, "warmup_max_lr": 0.003}
CYCLE = {"cycle_min_lr": 1e-4, "cycle_max_lr": 0.003, "cycle_first_step_size": 10}
DECAY = {"decay_step_size": 2, "decay_lr_rate": 0.5, "decay_mom_rate": 0.01}
RANGE = {"lr_range_test_min_lr": 1e-4, "lr_range_test_step_size": 4, "lr_range_test_step_rate": 3}

# Each with the curve kind that says it best.
CASES = {
    "no scheduler": ("constant", None, {}),
    "sgd": ("constant", None, {}, {"type": "SGD", "params": {"lr": 0.1, "momentum": 0.9, "nesterov": True}}),
    "adamw": ("constant", None, {}, {"type": "AdamW", "params": {"torch_adam": True}}),
    "adagrad": ("constant", None, {}, {"type": "Adagrad", "params": {}}),
    "log warm-up": ("formula", "WarmupLR", WARM),
    "linear warm-up": ("points", "WarmupLR", LINEAR | LEVELS),
    "long warm-up": ("points", "WarmupLR", {"warmup_type": "linear"}),
    "one step of warm-up": ("formula", "WarmupLR", {"warmup_num_steps": 1}),
    "decay": ("formula", "WarmupDecayLR", WARM | ENDS),
    "linear decay": ("points", "WarmupDecayLR", LINEAR | LEVELS | {"total_num_steps": 20}),
    "cosine": ("formula", "WarmupCosineLR", WARM | ENDS),
    "linear cosine": (
        "formula",
        "WarmupCosineLR",
        LINEAR | {"total_num_steps": 20, "warmup_min_ratio": 0.1, "cos_min_ratio": 0.05},
    ),
    "warm-up with a head start": ("formula", "WarmupLR", WARM | LEVELS | {"last_batch_iteration": 2}),
    "decay with a head start": (
        "formula",
        "WarmupDecayLR",
        LINEAR | LEVELS | ENDS | {"last_batch_iteration": 0},
    ),
    "cosine with a head start": (
        "formula",
        "WarmupCosineLR",
        WARM | ENDS | {"warmup_min_ratio": 0.1, "last_batch_iteration": 3},
    ),
    "cosine past its warm-up": (
        "cosine",
        "WarmupCosineLR",
        {"warmup_num_steps": 2, "total_num_steps": STEPS + 2, "cos_min_ratio": 0, "last_batch_iteration": 1},
    ),
    "cycle": ("cyclic", "OneCycle", CYCLE | {"cycle_second_step_size": 20}),
    "cycle and rest": ("formula", "OneCycle", CYCLE | {"cycle_momentum": False}),
    "cycle and decay": ("formula", "OneCycle", CYCLE | DECAY | {"cycle_min_mom": 0.7, "cycle_max_mom": 0.85}),
    "cycle in stairs": (
        "formula",
        "OneCycle",
        CYCLE | {"cycle_first_stair_count": 3, "cycle_second_stair_count": 4},
    ),
    "half a cycle": ("formula", "OneCycle", CYCLE | {"cycle_second_step_size": 0}),
    "cycle of sgd": ("formula", "OneCycle", CYCLE, {"type": "SGD", "params": {"lr": 0.1, "momentum": 0.5}}),
    "range": ("range", "LRRangeTest", RANGE),
    "range in stairs": ("range", "LRRangeTest", RANGE | {"lr_range_test_staircase": True}),
}


def record(name, kind, scheduler, params, optimizer=ADAM):
    config = {"train_batch_size": 2, "gradient_accumulation_steps": 2, "optimizer": optimizer}
    if scheduler:
        config["scheduler"] = {"type": scheduler, "params": params}
    model = torch.nn.Linear(2, 1)
    with applied_values() as values:
        engine = deepspeed.initialize(
            model=model, model_parameters=model.parameters(), config=copy.deepcopy(config)
        )[0]
        for _ in range(2 * STEPS):
            engine.backward(engine(torch.ones(1, 2)).square().mean())
            engine.step()
    return {"name": name, "kind": kind, "steps": STEPS, "config": config} | values


with tempfile.TemporaryDirectory() as folder:
    os.environ.update(RANK="0", LOCAL_RANK="0", WORLD_SIZE="1")
    torch.distributed.init_process_group("gloo", f"file://{folder}/store", rank=0, world_size=1)
    cases = [record(name, *case) for name, case in CASES.items()]
write_cases("deepspeed.json", "DeepSpeed " + deepspeed.__version__, cases)
