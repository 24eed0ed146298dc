"""The scheduler of every export that runs on torch."""

import math
import warnings
from collections.abc import Callable
from typing import Any

import torch
from design import DESIGN_EPOCHS, DESIGN_STEPS, EPOCH_STEPS, GROUPS
from torch_groups import apply_design
from torch_hooks import add_step_hook


# if set_channel
def set_channel(group: dict[str, Any], channel: str, value: float) -> None:
    """Sets a value under the name that the group's optimizer has for it."""
    if channel in group:
        group[channel] = value
    # if momentum
    elif channel == "momentum" and "betas" in group:
        group["betas"] = (value, group["betas"][1])
    # end
    # if beta2
    elif channel == "beta2" and "betas" in group:
        group["betas"] = (group["betas"][0], value)
    elif channel == "beta2" and ("alpha" in group or "rho" in group):
        group["alpha" if "alpha" in group else "rho"] = value
    # end
    else:
        warnings.warn(f"the optimizer has no {channel}, so its curve is unused", stacklevel=2)


# end
# if range_check
def check_range(channel: str, curve: Callable[[int, int], float], total: int) -> None:
    """A curve that suits the design's length may leave its range at another."""
    limit = 1 if channel in ("momentum", "beta2") else math.inf
    for step in range(total):
        if not 0 <= curve(step, total) < limit:
            raise ValueError(f"{channel} would be {curve(step, total)} at step {step} of {total}")


# end
# section heading
class Schedule(torch.optim.lr_scheduler.LRScheduler):
    """Call `step()` after each `optimizer.step()`."""

    # end

    def __init__(self, optimizer: torch.optim.Optimizer, total_steps: int) -> None:
        if total_steps < 1:
            raise ValueError(f"total_steps must be at least 1, got {total_steps}")
        # if range_check
        if total_steps != DESIGN_STEPS:
            # section range_checks
            check_range("lr", GROUPS[0]["curves"]["lr"], total_steps)
            # end
        # end
        self.total_steps = total_steps
        # if spared
        # Groups that were spared the others' decay stay so.
        decays = [bool(group.get("weight_decay")) for group in optimizer.param_groups]
        self.spared = [any(decays) and not decay for decay in decays]
        # end
        # if grouped
        groups = optimizer.param_groups
        self.designs = GROUPS
        if len(groups) != len(GROUPS):
            # unless one_group
            raise ValueError(f"the design has {len(GROUPS)} groups, the optimizer {len(groups)}")
            # end
            # if one_group
            # One design drives all the groups, but those that were spared the others' decay stay so.
            curves = {key: curve for key, curve in GROUPS[0]["curves"].items() if key != "weight_decay"}
            spared = {**GROUPS[0], "curves": curves}
            decays = [bool(group.get("weight_decay")) for group in groups]
            self.designs = [spared if any(decays) and not decay else GROUPS[0] for decay in decays]
            # end
        # end
        # if switch
        if "stage" not in groups[0]:
            warnings.warn("only make_optimizer's optimizer can switch; yours stays as it is", stacklevel=3)
        # end
        # if hook
        add_step_hook(optimizer)
        # end
        # if torch_class
        for group in optimizer.param_groups:
            # section first_rate
            group["initial_lr"] = 1.0
            # end
            # In place, since the rate may be a tensor.
            group["lr"] *= 0
            group["lr"] += group["initial_lr"]
        # end
        # section construction
        super().__init__(optimizer)
        # end

    def get_lr(self) -> list[float | torch.Tensor]:
        # if torch_class
        if self.last_epoch >= self.total_steps:
            return self.get_last_lr()
        # end
        # section position
        step, total = self.last_epoch * EPOCH_STEPS, DESIGN_EPOCHS * EPOCH_STEPS
        # end
        # unless grouped
        # section values
        # end
        # end
        # if grouped
        rates = []
        for design, group in zip(self.designs, self.optimizer.param_groups):
            # The rate may be a tensor, which the base class fills in place.
            holder = group["lr"]
            apply_design(design, group, step, total)
            rates.append(group["lr"])
            group["lr"] = holder
        return rates
        # end

    def state_dict(self) -> dict[str, Any]:
        return {"last_epoch": self.last_epoch, "total_steps": self.total_steps}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        # unless torch_class
        self.total_steps = state_dict["total_steps"]
        self.last_epoch = state_dict["last_epoch"] - 1
        # end
        # if torch_class
        # Going there from the start also puts the optimizer's values right.
        Schedule.__init__(self, self.optimizer, state_dict["total_steps"])
        # end
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", message=".*before `optimizer.step")
            # unless torch_class
            self.step()
            # end
            # if torch_class
            for _ in range(state_dict["last_epoch"]):
                self.step()
            # end


def make_scheduler(optimizer: torch.optim.Optimizer, total_steps: int | None = None) -> Schedule:
    # unless per_epoch
    """Drives the optimizer through the design, stretched to `total_steps` updates if given."""
    return Schedule(optimizer, DESIGN_STEPS if total_steps is None else total_steps)
    # end
    # if per_epoch
    """Drives the optimizer through the design, stretched to `total_steps` epochs if given."""
    return Schedule(optimizer, DESIGN_EPOCHS if total_steps is None else total_steps)
    # end
