"""Variants: `own` has the user's optimizer, `late` loads the optimizer last, and `dcp` saves as for FSDP."""

import os
from pathlib import Path

import torch
import torch.distributed.checkpoint as dcp
from torch.distributed.checkpoint.state_dict import get_optimizer_state_dict, set_optimizer_state_dict

from loops import Valley, wrapped


def optimizer_and_scheduler(model, job):
    own = torch.optim.AdamW(model.parameters(), lr=7.0) if job.variant == "own" else None
    if job.design.endswith(".json"):
        import lrlab

        return (
            (own, lrlab.scheduler(own, job.design, job.total))
            if own
            else lrlab.load(job.design, model, job.total)
        )
    schedule = job.module()
    optimizer = own or schedule.make_optimizer(model)
    return optimizer, schedule.make_scheduler(optimizer, job.total)


def exchange(job, model, optimizer, scheduler, loads):
    path = Path(job.folder, "checkpoint")
    if job.variant == "dcp":
        state = {"model": model.state_dict(), "scheduler": scheduler.state_dict()}
        state["optimizer"] = get_optimizer_state_dict(model, optimizer)
        (dcp.load if loads else dcp.save)(state, checkpoint_id=path)
        if loads:
            set_optimizer_state_dict(model, optimizer, state["optimizer"])
            scheduler.load_state_dict(state["scheduler"])
    elif loads:
        pairs = list(zip((model, optimizer, scheduler), torch.load(path, weights_only=True), strict=True))
        for part, state in reversed(pairs) if job.variant == "late" else pairs:
            part.load_state_dict(state)
    else:
        torch.save([part.state_dict() for part in (model, optimizer, scheduler)], path)


def train(job):
    valley = Valley(job)
    model = wrapped(valley, job)
    if "RANK" in os.environ:
        torch.distributed.init_process_group("gloo")
        model = torch.nn.parallel.DistributedDataParallel(valley)
    optimizer, scheduler = optimizer_and_scheduler(model, job)
    if job.resumes:
        exchange(job, valley, optimizer, scheduler, loads=True)
        getattr(optimizer, "train", lambda: None)()
    scaler = torch.amp.GradScaler(enabled=False) if job.overflows_at is None else job.scaler()
    for _ in range(scheduler.last_epoch, job.until):
        optimizer.zero_grad()
        for _ in range(job.accumulate):
            scaler.scale(model(None) / job.accumulate).backward()
        scaler.step(optimizer)
        scaler.update()
        scheduler.step()
    getattr(optimizer, "eval", lambda: None)()
    exchange(job, valley, optimizer, scheduler, loads=False)
    return valley.place()
