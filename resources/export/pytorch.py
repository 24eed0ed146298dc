# section header
"""The template of the PyTorch export.

The exporter replaces each `section`, and keeps each `if` block only when the design needs it.
"""
# end

from __future__ import annotations

# fmt: off
import fnmatch
# if math
import math
# end
import warnings
from collections.abc import Callable
from typing import Any
# fmt: on

import torch

Curve = Callable[[int, int], float]


# if lion
class Lion(torch.optim.Optimizer):
    """Moves every weight by the rate, in the direction of its momentum (arXiv:2302.06675)."""

    def __init__(self, groups: list[dict[str, Any]]) -> None:
        super().__init__(groups, {"lr": 1e-4, "betas": (0.9, 0.99), "weight_decay": 0.0})

    def step(self, closure: Callable[[], float] | None = None) -> Any:
        with torch.enable_grad():
            loss = closure() if closure else None
        for group in self.param_groups:
            follow, keep = group["betas"]
            for parameter in group["params"]:
                if parameter.grad is None:
                    continue
                if not self.state[parameter]:
                    self.state[parameter]["mean"] = torch.zeros_like(parameter)
                weights, gradient = parameter.detach(), parameter.grad.detach()
                mean = self.state[parameter]["mean"]
                weights.mul_(1 - group["lr"] * group["weight_decay"])
                weights.sub_(gradient.lerp(mean, follow).sign_().mul_(group["lr"]))
                mean.lerp_(gradient, 1 - keep)
        return loss


# end
# section design
DESIGN_STEPS = 1
GROUPS: list[dict[str, Any]] = []
# end


# if stretch
def stretch(steps: int, total: int) -> int:
    """A length in the design's steps, for a run of `total` steps."""
    return steps * total // DESIGN_STEPS


# end
def make_optimizer(model: torch.nn.Module) -> torch.optim.Optimizer:
    """An optimizer with one parameter group for each entry of GROUPS."""
    groups = [
        {"params": parameters, "name": design["name"], **design["options"]}
        for design, parameters in zip(GROUPS, split_parameters(model))
    ]
    make: Callable[..., torch.optim.Optimizer] = GROUPS[0]["optimizer"]
    # if mixed
    make = MixedOptimizer
    # end
    optimizer = make(groups)
    # if hook
    add_step_hook(optimizer)
    # end
    for design, group in zip(GROUPS, optimizer.param_groups):
        apply_design(design, group, 0, DESIGN_STEPS)
    return optimizer


def make_scheduler(optimizer: torch.optim.Optimizer, total_steps: int | None = None) -> Schedule:
    """Drives any optimizer through the design, stretched to `total_steps` updates if given."""
    return Schedule(optimizer, DESIGN_STEPS if total_steps is None else total_steps)


def split_parameters(model: torch.nn.Module) -> list[list[torch.nn.Parameter]]:
    """Each parameter goes to the first group with a pattern that fits its name."""
    named = dict(model.named_parameters())
    members: list[list[torch.nn.Parameter]] = []
    free = {name for name, parameter in named.items() if parameter.requires_grad}
    if len(free) < len(named):
        count = len(named) - len(free)
        warnings.warn(f"{count} parameters have requires_grad off and are in no group", stacklevel=3)
    for design in GROUPS:
        taken: set[str] = set()
        for pattern in design["match"]:
            fitting = {name for name in named if fnmatch.fnmatchcase(name, pattern)}
            if not fitting:
                raise ValueError(f"{pattern!r} of group {design['name']!r} fits no parameter")
            taken |= fitting & free
        if not taken and design.get("thaws_at", 0) is not None:
            raise ValueError(f"group {design['name']!r} gets no parameter that can be trained")
        members.append([parameter for name, parameter in named.items() if name in taken])
        free -= taken
    if free:
        raise ValueError(f"these parameters are in no group: {', '.join(sorted(free))}")
    return members


def apply_design(design: dict[str, Any], group: dict[str, Any], step: int, total: int) -> None:
    """Sets a parameter group to the design's values at `step`. Past the end the last ones hold."""
    # if switch
    if "stage" in group:
        design = enter_stage(design, group, step, total)
    # end
    for channel, curve in design["curves"].items():
        value = float(curve(min(step, total - 1), total))
        if channel == "lr":
            group["lr"] = value * design.get("lr_scale", 1)
        elif channel == "momentum" and "betas" in group:
            group["betas"] = (value, group["betas"][1])
        elif channel == "beta2" and "betas" in group:
            group["betas"] = (group["betas"][0], value)
        elif channel == "beta2" and "alpha" in group:
            group["alpha"] = value
        elif channel == "beta2" and "rho" in group:
            group["rho"] = value
        # if coupled
        elif channel == "weight_decay" and "coupled_decay" in group:
            group["coupled_decay"] = value
        # end
        # if decoupled
        elif channel == "weight_decay" and "decoupled_decay" in design["options"]:
            group["weight_decay"], group["decoupled_decay"] = 0.0, value
        # end
        elif channel in group:
            group[channel] = value
        else:
            warnings.warn(f"the optimizer has no {channel}, so its curve is unused", stacklevel=2)
    # if frozen
    thaws_at = design.get("thaws_at", 0)
    group["frozen"] = thaws_at is None or step < stretch(thaws_at, total)
    if group["frozen"]:
        group["lr"] = 0.0
    # end
    # if interval
    group["due"] = (step + 1) % design.get("interval", 1) == 0
    # end
    # if average
    group["average"] = design.get("average", False)
    # end


# if switch
def enter_stage(design: dict[str, Any], group: dict[str, Any], step: int, total: int) -> dict[str, Any]:
    """The design under the optimizer that has `step`. The group's options become that optimizer's."""
    switches = [switch for switch in design.get("switches", []) if stretch(switch["at"], total) <= step]
    if switches:
        design = {**design, "interval": 1, "average": False, **switches[-1]}
    if group["stage"] != len(switches):
        lasting = ("name", "initial_lr", "state_stage", "gradient_sums", "gradient_count")
        kept = {key: group[key] for key in lasting if key in group}
        fresh = design["optimizer"]([{"params": group["params"], **design["options"]}])
        group.clear()
        group.update(fresh.param_groups[0], stage=len(switches), **kept)
    return design


# end
# if formula
def check_formulas(total: int) -> None:
    """A formula that suits the design's length may leave its range at another."""
    stages = [stage for design in GROUPS for stage in (design, *design.get("switches", []))]
    for channel, curve in {pair for stage in stages for pair in stage["curves"].items()}:
        limit = 1 if channel in ("momentum", "beta2") else float("inf")
        for step in range(total):
            if not 0 <= curve(step, total) < limit:
                raise ValueError(f"{channel} would be {curve(step, total)} at step {step} of {total}")


# end
class Schedule(torch.optim.lr_scheduler.LRScheduler):
    """Call `step()` after each `optimizer.step()`."""

    def __init__(self, optimizer: torch.optim.Optimizer, total_steps: int) -> None:
        if total_steps < 1:
            raise ValueError(f"total_steps must be at least 1, got {total_steps}")
        # if formula
        if total_steps != DESIGN_STEPS:
            check_formulas(total_steps)
        # end
        groups = optimizer.param_groups
        self.total_steps = total_steps
        self.designs = GROUPS
        if len(groups) != len(GROUPS):
            if len(GROUPS) > 1:
                raise ValueError(f"the design has {len(GROUPS)} groups, the optimizer {len(groups)}")
            # One design drives all the groups, but those that were spared the others' decay stay so.
            curves = {key: curve for key, curve in GROUPS[0]["curves"].items() if key != "weight_decay"}
            spared = {**GROUPS[0], "curves": curves}
            decays = [bool(group.get("weight_decay")) for group in groups]
            self.designs = [spared if any(decays) and not decay else GROUPS[0] for decay in decays]
        # if switch
        if "stage" not in groups[0]:
            warnings.warn("only make_optimizer's optimizer can switch; yours stays as it is", stacklevel=3)
        # end
        # if hook
        add_step_hook(optimizer)
        # end
        super().__init__(optimizer)

    def get_lr(self) -> list[float | torch.Tensor]:
        rates = []
        for design, group in zip(self.designs, self.optimizer.param_groups):
            # The rate may be a tensor, which the base class fills in place.
            holder = group["lr"]
            apply_design(design, group, self.last_epoch, self.total_steps)
            rates.append(group["lr"])
            group["lr"] = holder
        return rates

    def state_dict(self) -> dict[str, Any]:
        return {"last_epoch": self.last_epoch, "total_steps": self.total_steps}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.total_steps = state_dict["total_steps"]
        self.last_epoch = state_dict["last_epoch"] - 1
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", message=".*before `optimizer.step")
            self.step()


# if hook
def add_step_hook(optimizer: torch.optim.Optimizer) -> None:
    if "design_hook" not in vars(optimizer):
        vars(optimizer)["design_hook"] = optimizer.register_step_pre_hook(before_step)


def before_step(
    optimizer: torch.optim.Optimizer, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """What torch.optim leaves out. A closure runs first, since this needs its gradients."""
    closure = args[1] if len(args) > 1 else kwargs.get("closure")
    if closure is not None:
        with torch.enable_grad():
            loss = closure()
        args, kwargs = args[:1], {**kwargs, "closure": lambda: loss}
    for group in optimizer.param_groups:
        # if switch
        if group.get("stage") != group.get("state_stage"):
            group["state_stage"], group["gradient_count"] = group["stage"], 0
            for parameter in group["params"]:
                optimizer.state.pop(parameter, None)
        # end
        # if average
        if group.get("average") and not group.get("frozen"):
            average_gradients(group)
        # end
        # if each_parameter
        for parameter in group["params"]:
            # if frozen
            # Turning requires_grad off would hide the parameter from DistributedDataParallel for good.
            if group.get("frozen"):
                parameter.grad = None
            # end
            # if interval
            if not group.get("due", True):
                parameter.grad = None
            # end
            # if coupled
            if parameter.grad is not None and "coupled_decay" in group:
                parameter.grad = parameter.grad + group["coupled_decay"] * parameter.detach()
            # end
            # if decoupled
            if parameter.grad is not None and "decoupled_decay" in group:
                parameter.detach().mul_(1 - group["lr"] * group["decoupled_decay"])
            # end
            # if late_momentum
            # RMSprop makes its velocity at its first step or not at all.
            state = optimizer.state.get(parameter)
            if state and "square_avg" in state and "momentum_buffer" not in state:
                state["momentum_buffer"] = torch.zeros_like(parameter)
            # end
        # end
    return args, kwargs


# end
# if average
def average_gradients(group: dict[str, Any]) -> None:
    """Adds this step's gradients to the group's sums, and when it is due puts their mean in their place."""
    if not group.get("gradient_count"):
        group["gradient_sums"] = [torch.zeros_like(parameter) for parameter in group["params"]]
    count = group.get("gradient_count", 0) + 1
    for index, parameter in enumerate(group["params"]):
        total = group["gradient_sums"][index].to(parameter)
        group["gradient_sums"][index] = total = total if parameter.grad is None else total + parameter.grad
        if group["due"]:
            parameter.grad = total / count
    group["gradient_count"] = 0 if group["due"] else count


# end
# if mixed
class MixedOptimizer(torch.optim.Optimizer):
    """Steps each group with its own optimizer, and holds the state of them all."""

    def __init__(self, groups: list[dict[str, Any]]) -> None:
        groups = [design["optimizer"]([group]).param_groups[0] for design, group in zip(GROUPS, groups)]
        # if switch
        groups = [{**group, "stage": 0, "state_stage": 0} for group in groups]
        # end
        super().__init__(groups, {})
        self.parts: dict[tuple[int, int], torch.optim.Optimizer] = {}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self.parts = {}

    def part(self, index: int, group: dict[str, Any]) -> torch.optim.Optimizer:
        """The group's optimizer, working on this one's state."""
        stage = group.get("stage", 0)
        if (index, stage) not in self.parts:
            make = [GROUPS[index], *GROUPS[index].get("switches", [])][stage]["optimizer"]
            arguments: dict[str, Any] = {}
            # if first_sum
            # Adagrad fills its state as it is made, from its argument and not from the group.
            arguments = {key: group[key] for key in ["initial_accumulator_value"] if key in group}
            # end
            self.parts[index, stage] = made = make([dict(group)], **arguments)
            self.state.update({key: value for key, value in made.state.items() if not self.state[key]})
        part = self.parts[index, stage]
        part.param_groups, part.state = [group], self.state
        return part

    def step(self, closure: Callable[[], float] | None = None) -> Any:
        with torch.enable_grad():
            loss = closure() if closure else None
        for index, group in enumerate(self.param_groups):
            if any(parameter.grad is not None for parameter in group["params"]):
                self.part(index, group).step()
        return loss


# end
