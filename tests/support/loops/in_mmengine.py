import contextlib
import os
import uuid
from unittest import mock

import torch
from mmengine.model import BaseModel
from mmengine.optim.optimizer import amp_optimizer_wrapper
from mmengine.runner import Runner

from loops import Valley, rows


class Model(BaseModel):
    def __init__(self, valley):
        super().__init__()
        self.x, self.y, self.loss = valley.x, valley.y, valley.forward

    def forward(self, *rows, mode):
        return {"loss": self.loss()}


def train(job):
    schedule, valley = job.module(), Valley(job)
    model, more, wrapper = Model(valley), {}, schedule.optim_wrapper
    # The runner's own wrapper and scaler are for GPUs alone.
    if "RANK" in os.environ:
        torch.distributed.init_process_group("gloo")
        more = {"launcher": "pytorch"}
    if job.wrapped or more:
        model = (torch.nn.parallel.DistributedDataParallel if more else torch.nn.DataParallel)(model)
        model.train_step = lambda batch, optim_wrapper: step_of(model, optim_wrapper)
    with contextlib.ExitStack() as patches:
        # Its survey of the machine runs compilers, and takes longer than the training.
        patches.enter_context(mock.patch.object(Runner, "_log_env"))
        # It reads its own checkpoints as PyTorch did before 2.6.
        patches.enter_context(mock.patch.dict(os.environ, TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD="1"))
        if job.overflows_at is not None:
            wrapper = wrapper | {"type": "AmpOptimWrapper"}
            stand_ins = {"GradScaler": lambda **_: job.scaler(), "is_cuda_available": lambda: True}
            patches.enter_context(mock.patch.multiple(amp_optimizer_wrapper, **stand_ins))
        stretch = {"total_steps": job.total} if job.total else {}
        Runner(
            model,
            job.folder,
            train_dataloader=torch.utils.data.DataLoader([(row,) for row in rows(200).dataset]),
            train_cfg=schedule.train_cfg | {"max_iters": job.until * job.accumulate},
            optim_wrapper=wrapper,
            param_scheduler=[one | stretch for one in schedule.param_scheduler],
            default_hooks={"checkpoint": {"type": "CheckpointHook", "by_epoch": False}},
            custom_hooks=getattr(schedule, "custom_hooks", None),
            resume=job.resumes,
            log_level="ERROR",
            # Runners of one name share a logger, and by default the name is the second they start in.
            experiment_name=str(uuid.uuid4()),
            **more,
        ).train()
    return valley.place()


def step_of(model, wrapper):
    losses = model(mode="loss")
    wrapper.update_params(losses["loss"])
    return losses
