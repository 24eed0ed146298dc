from pathlib import Path

import accelerate

from loops import Valley, wrapped
from loops.plain import optimizer_and_scheduler


def train(job):
    accelerator = accelerate.Accelerator(cpu=True, gradient_accumulation_steps=job.accumulate)
    accelerator.scaler = None if job.overflows_at is None else job.scaler()
    valley = Valley(job)
    model = wrapped(valley, job)
    model, optimizer, scheduler = accelerator.prepare(model, *optimizer_and_scheduler(model, job))
    if job.resumes:
        accelerator.load_state(Path(job.folder, "state"))
        optimizer.train()
    for _ in range(job.accumulate * (job.until - scheduler.state_dict()["last_epoch"])):
        with accelerator.accumulate(model):
            accelerator.backward(model(None))
            optimizer.step()
            scheduler.step()
            optimizer.zero_grad()
    optimizer.eval()
    accelerator.save_state(Path(job.folder, "state"))
    return valley.place()
