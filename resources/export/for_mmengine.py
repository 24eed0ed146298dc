"""What hands the torch code to MMEngine's Runner."""

from typing import Any

import torch
from design import ACCUMULATE
from for_torch import make_optimizer, make_scheduler
from mmengine.hooks import Hook
from mmengine.optim import OptimWrapper, _ParamScheduler
from mmengine.registry import HOOKS, OPTIM_WRAPPER_CONSTRUCTORS, OPTIM_WRAPPERS, PARAM_SCHEDULERS
from mmengine.runner import get_state_dict, weights_to_cpu


@OPTIM_WRAPPER_CONSTRUCTORS.register_module(force=True)
class DesignConstructor:
    def __init__(self, optim_wrapper_cfg: dict[str, Any], paramwise_cfg: object = None) -> None:
        if paramwise_cfg:
            raise ValueError(
                "with a paramwise_cfg, keep your own optim_wrapper and take only param_scheduler"
            )
        self.settings = optim_wrapper_cfg

    def __call__(self, model: torch.nn.Module) -> OptimWrapper:
        return OPTIM_WRAPPERS.build(self.settings, default_args={"optimizer": make_optimizer(model)})


# if two_points
@HOOKS.register_module(force=True)
class UseAverage(Hook):
    """Validates and saves a schedule-free run at its average."""

    def before_train_iter(self, runner: Any, *_: Any, **__: Any) -> None:
        runner.optim_wrapper.optimizer.train()

    def before_val(self, runner: Any) -> None:
        if isinstance(runner.optim_wrapper, OptimWrapper):
            runner.optim_wrapper.optimizer.eval()

    after_train = before_val

    def before_save_checkpoint(self, runner: Any, checkpoint: dict[str, Any]) -> None:
        self.before_val(runner)
        checkpoint["state_dict"] = weights_to_cpu(
            get_state_dict(getattr(runner.model, "module", runner.model))
        )


# end
@PARAM_SCHEDULERS.register_module(force=True)
class DesignScheduler(_ParamScheduler):
    """It takes nothing from its base class, which the runner asks for when it resumes."""

    def __init__(
        self, optimizer: OptimWrapper, by_epoch: bool, end: int, total_steps: int | None = None
    ) -> None:
        self.wrapper, self.by_epoch = optimizer, by_epoch
        self.schedule = make_scheduler(optimizer.optimizer, total_steps)
        self.show_rate()

    def show_rate(self) -> None:
        # With several groups, this is what the runner logs as base_lr.
        if self.wrapper.base_param_settings:
            self.wrapper.base_param_settings["lr"] = max(self.schedule.get_last_lr())

    def step(self) -> None:
        # The runner calls this after every batch, also those that only accumulate.
        if self.by_epoch or self.wrapper.should_update():
            self.schedule.step()
            self.show_rate()

    def state_dict(self) -> dict[str, Any]:
        return self.schedule.state_dict()

    def load_state_dict(self, saved: dict[str, Any]) -> None:
        # MMEngine's own schedulers count batches.
        own = "last_epoch" in saved
        self.schedule.load_state_dict(saved if own else {"last_epoch": saved["_global_step"] // ACCUMULATE})
        self.show_rate()
