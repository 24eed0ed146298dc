"""What an optimizer does around its updates and checkpoints, that torch.optim leaves out."""

from functools import partial
from typing import Any

import torch

from lrlab.standalone.callers import locals_of_caller
from lrlab.standalone.padding import pad_state, strip_padding


def add_hooks(optimizer: torch.optim.Optimizer, designs: list[dict[str, Any]], *first: Any) -> None:
    """`first` are more hooks for before each update."""
    for hook in vars(optimizer).get("design_hooks", []):
        hook.remove()
    vars(optimizer)["design_hooks"] = [optimizer.register_load_state_dict_pre_hook(keep_settings)]
    vars(optimizer)["design_hooks"] += map(optimizer.register_step_pre_hook, first)
    # if hook
    if any(design.get("hooked") for design in designs):
        vars(optimizer)["design_hooks"].append(optimizer.register_step_pre_hook(before_step))
    # end
    # if uneven
    if any(design.get("uneven") for design in designs):
        vars(optimizer)["design_hooks"].append(
            optimizer.register_state_dict_post_hook(partial(pad_state, designs))
        )
    # end


def keep_settings(optimizer: torch.optim.Optimizer, saved: dict[str, Any]) -> dict[str, Any]:
    """A checkpoint gives an optimizer its state. Its settings stay as the design has them."""
    settings = {"name", "lr", "initial_lr", "betas", "momentum", "alpha", "rho", "weight_decay", "eps"}
    settings |= {"nesterov", "dampening", "momentum_decay", "decoupled_weight_decay", "spared", "frozen"}
    settings |= {
        "due",
        "average",
        "coupled_decay",
        "decoupled_decay",
        "clip_norm",
        "stage",
        "design",
        "cautious",
    }
    stored = [group for group in saved["param_groups"] if group["params"]]
    if len(stored) != sum(bool(group["params"]) for group in optimizer.param_groups):
        return saved
    groups = []
    for group in optimizer.param_groups:
        theirs = stored.pop(0) if group["params"] else {}
        # Other optimizers may keep state in their groups, but these have only options there.
        if "stage" in group or "own_rule" in group:
            settings |= theirs.keys() - {"params", "state_stage", "gradient_sums", "gradient_count"}
        groups.append(group | {key: value for key, value in theirs.items() if key not in settings})
    # if uneven
    saved = strip_padding(saved)
    # end
    return saved | {"param_groups": groups}


def before_step(
    optimizer: torch.optim.Optimizer, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """A closure runs first, since this needs its gradients."""
    closure = args[1] if len(args) > 1 else kwargs.get("closure")
    if closure is not None:
        with torch.enable_grad():
            known = [closure()]
        args, kwargs = args[:1], {**kwargs, "closure": lambda: known.pop() if known else closure()}
    groups = [group for group in optimizer.param_groups if group["params"]]
    # if clip
    clip_gradients([group for group in groups if "clip_norm" in group and not group.get("frozen")])
    # end
    for group in groups:
        # if switch
        if group.get("stage") != group.get("state_stage"):
            refuse_zero_3("a switch of optimizer")
            group["state_stage"], group["gradient_count"] = group["stage"], 0
            for parameter in group["params"]:
                optimizer.state.pop(parameter, None)
        # end
        # if average
        if group.get("average") and not group.get("frozen"):
            refuse_zero_3("average")
            average_gradients(group)
        # end
        prepare_parameters(optimizer, group)
    return args, kwargs


def prepare_parameters(optimizer: torch.optim.Optimizer, group: dict[str, Any]) -> None:
    for parameter in group["params"]:
        # Turning requires_grad off would hide the parameter from DistributedDataParallel for good.
        if group.get("frozen") or not group.get("due", True):
            parameter.grad = None
        # if own_decay
        if parameter.grad is not None and group.get("coupled_decay"):
            parameter.grad = parameter.grad + group["coupled_decay"] * parameter.detach()
        if parameter.grad is not None and group.get("decoupled_decay"):
            parameter.detach().mul_(1 - group["lr"] * group["decoupled_decay"])
        # end
        # if late_momentum
        # RMSprop makes its velocity at its first step or not at all.
        state = optimizer.state.get(parameter)
        if state and "square_avg" in state and "momentum" in group and "momentum_buffer" not in state:
            state["momentum_buffer"] = torch.zeros_like(parameter)
        # end


def clip_gradients(groups: list[dict[str, Any]]) -> None:
    """A trainer's own clipping would count the gradients of frozen groups too."""
    if trained := [parameter for group in groups for parameter in group["params"]]:
        if hasattr(trained[0], "_fsdp_flattened") or locals_of_caller("deepspeed.runtime"):
            raise ValueError(
                "under DeepSpeed or FSDP 1 the optimizer sees a part of the gradient, so it cannot apply "
                "clip_norm; take that out of the design and let the framework clip"
            )
        torch.nn.utils.clip_grad_norm_(trained, groups[0]["clip_norm"])


def refuse_zero_3(feature: str) -> None:
    if locals_of_caller("deepspeed.runtime.zero.stage3"):
        raise ValueError(f"{feature} does not work under ZeRO 3, which updates a group in pieces; use ZeRO 2")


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
