"""What hands the torch code to MMEngine's Runner."""

from typing import Any

import torch
from mmengine.optim import OptimWrapper
from mmengine.registry import OPTIM_WRAPPER_CONSTRUCTORS, OPTIM_WRAPPERS, PARAM_SCHEDULERS
from torch_groups import make_optimizer
from torch_schedule import make_scheduler


@OPTIM_WRAPPER_CONSTRUCTORS.register_module(force=True)
class DesignConstructor:
    def __init__(self, optim_wrapper_cfg: dict[str, Any], paramwise_cfg: None = None) -> None:
        self.settings = optim_wrapper_cfg

    def __call__(self, model: torch.nn.Module) -> OptimWrapper:
        optimizer = make_optimizer(getattr(model, "module", model))
        # if mixed
        optimizer.defaults["lr"] = 0.0  # The wrapper logs this as the base rate.
        # end
        return OPTIM_WRAPPERS.build(self.settings, default_args={"optimizer": optimizer})


@PARAM_SCHEDULERS.register_module(force=True)
class DesignScheduler:
    def __init__(self, optimizer: OptimWrapper, by_epoch: bool, end: int) -> None:
        self.wrapper, self.by_epoch = optimizer, by_epoch
        self.schedule = make_scheduler(optimizer.optimizer)
        self.state_dict, self.load_state_dict = self.schedule.state_dict, self.schedule.load_state_dict

    def step(self) -> None:
        # The runner calls this after every batch, also those that only accumulate.
        if self.by_epoch or self.wrapper.should_update():
            self.schedule.step()
