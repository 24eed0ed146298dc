"""The optimizer of a design with groups, or with more than torch.optim does by itself."""

import fnmatch
import warnings
from typing import Any

import torch
from design import DESIGN_STEPS, GROUPS, stretch
from torch_hooks import add_step_hook
from torch_mixed import MixedOptimizer
from torch_schedule import set_channel


def make_optimizer(model: torch.nn.Module) -> torch.optim.Optimizer:
    """An optimizer with one parameter group for each entry of GROUPS."""
    groups = [
        {"params": parameters, "name": design["name"], **design["options"]}
        for design, parameters in zip(GROUPS, split_parameters(model))
    ]
    # unless mixed
    optimizer: torch.optim.Optimizer = GROUPS[0]["optimizer"](groups)
    # end
    # if mixed
    optimizer = MixedOptimizer(groups)
    # end
    # if hook
    add_step_hook(optimizer)
    # end
    for design, group in zip(GROUPS, optimizer.param_groups):
        apply_design(design, group, 0, DESIGN_STEPS)
    return optimizer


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
        # if coupled
        elif channel == "weight_decay" and "coupled_decay" in group:
            group["coupled_decay"] = value
        # end
        # if decoupled
        elif channel == "weight_decay" and "decoupled_decay" in design["options"]:
            group["weight_decay"], group["decoupled_decay"] = 0.0, value
        # end
        else:
            set_channel(group, channel, value)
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
