import os
from unittest import mock

import torch
from fastai.basics import DataLoader, DataLoaders, Learner
from fastai.callback import fp16

from loops import Valley, rows, wrapped

EPOCH = 4


def train(job):
    schedule, valley = job.module(), Valley(job)
    processes = int(os.environ.get("WORLD_SIZE", 1))
    pairs = [(row, row) for row in rows(EPOCH * job.accumulate * processes).dataset]
    batches = DataLoaders(DataLoader(pairs, bs=1), DataLoader(pairs[:2], bs=1), device="cpu")
    learn = Learner(batches, wrapped(valley, job), loss_func=lambda made, _: made.float(), path=job.folder)
    callbacks = schedule.make_callbacks(*[1] * (job.accumulate > 1), total_steps=job.total)
    done = learn.path / "epochs.txt"
    if job.resumes:
        learn.opt = schedule.make_wrapper(learn.model)
        learn.load("last")
    if processes > 1:
        from fastai.distributed import DistributedTrainer

        # It sends its seeds through the GPU.
        torch.Tensor.cuda = lambda self: self
        callbacks.append(DistributedTrainer(sync_bn=False, cpu=True))
    callbacks += [] if job.overflows_at is None else [fp16.MixedPrecision()]
    # Its own scaler is for GPUs alone.
    with (
        learn.no_logging(),
        learn.no_bar(),
        mock.patch.object(fp16, "GradScaler", lambda *_, **__: job.scaler()),
    ):
        learn.fit(job.until // EPOCH, cbs=callbacks, start_epoch=int(done.read_text()) if job.resumes else 0)
    learn.save("last")
    done.write_text(str(job.until // EPOCH))
    return valley.place()
