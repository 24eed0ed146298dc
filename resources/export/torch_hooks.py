"""What happens before an update: freezing, intervals, and decay of the kind that a class lacks."""

from typing import Any

import torch
from design import CLIP_NORM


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
    # if clip
    # The trainer's own clipping would count the gradients of frozen groups too.
    trained = [p for group in optimizer.param_groups if not group["frozen"] for p in group["params"]]
    torch.nn.utils.clip_grad_norm_(trained, CLIP_NORM)
    # end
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
