"""A config with its printed lines, or the PyTorch export or the package under the ZeRO stage in `variant`."""

import os
from pathlib import Path

os.environ["DS_ACCELERATOR"] = "cpu"

import deepspeed
import torch

from loops import Valley
from loops.plain import optimizer_and_scheduler

# It would take minutes to compile this, and Gloo does without it.
deepspeed.ops.__compatible_ops__["deepspeed_shm_comm"] = False


def from_config(model, job):
    names = {"model": model, "batch_size": 1}
    exec(Path(job.design).with_suffix(".txt").read_text(), names)
    return names["engine"], names["resume"]


def from_code(model, job):
    optimizer, scheduler = optimizer_and_scheduler(model, job)
    config = {
        "train_micro_batch_size_per_gpu": 1,
        "gradient_accumulation_steps": job.accumulate,
        "gradient_clipping": 0.0,
        "zero_allow_untested_optimizer": True,
        "zero_optimization": {
            "stage": int(job.variant),
            "reduce_bucket_size": 100,
            "allgather_bucket_size": 100,
        },
    }
    engine, *_ = deepspeed.initialize(model=model, optimizer=optimizer, lr_scheduler=scheduler, config=config)
    # It looks for overflows only in halves, which few processors have.
    engine.optimizer.check_grad_overflow = True
    return engine, engine.load_checkpoint


def train(job):
    if not torch.distributed.is_initialized():
        torch.distributed.init_process_group("gloo")
    model = Valley(job, torch.float32)
    engine, resume = (from_code if job.variant else from_config)(model, job)
    if job.resumes:
        resume(job.folder)
    while engine.global_steps < job.until:
        engine.backward(engine())
        engine.step()
    engine.save_checkpoint(job.folder)
    return model.place()
