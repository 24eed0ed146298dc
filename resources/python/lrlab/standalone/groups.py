"""A design's groups as an optimizer's, and their values at a step.

A group's design is a dict of its `name`, `match`, `peak` rate, `optimizer` class, `options` and `curves`, and
where it has them `lr_scale`, `spare_norms`, `thaws_at`, `interval`, `average` and `switches`. `hooked`
asks for the hook before each update, and `uneven` says that its optimizer's state comes and goes.
"""

import math
import warnings
from collections.abc import Callable
from typing import Any

import torch

from lrlab.standalone.curves import Length
from lrlab.standalone.hooks import add_hooks
from lrlab.standalone.mixed import MixedOptimizer, is_mixed
from lrlab.standalone.names import design_name, is_bias_or_norm


def build_optimizer(
    members: list[list[torch.nn.Parameter]],
    designs: list[dict[str, Any]],
    length: Length,
    # if spare_norms
    is_spared: Callable[[torch.Tensor], bool] = is_bias_or_norm,
    # end
    # if mixed
    mixed: type[MixedOptimizer] | None = None,
    # end
) -> torch.optim.Optimizer:
    """With a parameter group for each of the design's, in order."""
    groups = [
        {"params": parameters, "name": design["name"], "initial_lr": design["peak"], **design["options"]}
        for design, parameters in zip(designs, members, strict=True)
    ]
    # if spare_norms
    # What they spare the decay follows in groups of its own.
    for design, group in zip(designs, list(groups), strict=True):
        if design.get("spare_norms"):
            spared = [one for one in group["params"] if is_spared(one)]
            group.update(params=[one for one in group["params"] if not is_spared(one)], spared=False)
            apart = {"name": f"{design['name']}/spared", "design": design["name"], "spared": True}
            groups += [group | apart | {"params": spared}] if spared else []
    # end
    make = designs[0]["optimizer"]
    # if mixed
    if mixed or is_mixed(designs):
        make = (mixed or MixedOptimizer).maker(designs)
    # end
    optimizer: torch.optim.Optimizer = make(groups)
    # For groups that are added later.
    fastest = max(designs, key=lambda design: design["peak"])
    optimizer.defaults.update(fastest["options"], lr=fastest["peak"])
    add_hooks(optimizer, designs)
    by_name = {design["name"]: design for design in designs}
    for group in optimizer.param_groups:
        group["lr"] = apply_design(by_name[design_name(group)], group, 0, length, group.get("spared", False))
    optimizer.defaults["weight_decay"] = max(group.get("weight_decay", 0) for group in optimizer.param_groups)
    return optimizer


def apply_design(
    design: dict[str, Any], group: dict[str, Any], step: int, length: Length, spared: bool
) -> float:
    """Sets a parameter group to the design's values at `step`, but for the rate, which it returns."""
    # if switch
    if "stage" in group:
        design = enter_stage(design, group, step, length)
    # end
    values = {channel: value_at(design, channel, step, length) for channel in design["curves"]}
    rate = values.pop("lr") * design.get("lr_scale", 1.0)
    if spared:
        values["weight_decay"] = 0.0
    # if own_decay
    # The class decays the other way, so a hook does it.
    for way in design["options"].keys() & {"coupled_decay", "decoupled_decay"}:
        if way in group or (way == "decoupled_decay" and "weight_decay" in values):
            group[way], values["weight_decay"] = values.get("weight_decay", design["options"][way]), 0.0
    # end
    for channel, value in values.items():
        set_channel(group, channel, value)
    # if hook
    if design.get("hooked"):
        thaws_at = design.get("thaws_at", 0)
        group["frozen"] = thaws_at is None or step < length.place(thaws_at)
        group["due"] = (step + 1) % design.get("interval", 1) == 0
        group["average"] = design.get("average", False)
        rate *= not group["frozen"]
    # end
    return float(rate)


def value_at(design: dict[str, Any], channel: str, step: int, length: Length) -> float:
    """Past the end the last one holds."""
    curve = design["curves"][channel]
    value: float = curve(min(step, length.steps - 1), length) if callable(curve) else curve
    # if range_check
    if not 0 <= value < (1 if channel in ("momentum", "beta2") else math.inf):
        raise ValueError(f"{channel} would be {value} at step {step} of {length.steps}")
    # end
    return value


def set_channel(group: dict[str, Any], channel: str, value: float) -> None:
    """Sets a value under the name that the group's optimizer has for it."""
    keys = group.keys() & ({"alpha", "rho"} if channel == "beta2" else {channel})
    if channel != "weight_decay" and "betas" in group:
        first, second, *more = group["betas"]
        group["betas"] = (value, second, *more) if channel == "momentum" else (first, value, *more)
        group.update(dict.fromkeys(keys & {"momentum"}, value))
    elif keys:
        group[keys.pop()] = value
    elif value:
        warnings.warn(f"the optimizer has no {channel}, so its curve is unused", stacklevel=2)


def enter_stage(design: dict[str, Any], group: dict[str, Any], step: int, length: Length) -> dict[str, Any]:
    """The design under the optimizer that has `step`. The group's options become that optimizer's."""
    last = min(step, length.steps - 1)
    switches = [switch for switch in design.get("switches", []) if length.place(switch["at"]) <= last]
    if switches:
        design = {**design, "interval": 1, "average": False, **switches[-1]}
    if group["stage"] != len(switches):
        lasting = ["params", "name", "design", "lr", "initial_lr", "spared"]
        lasting += ["state_stage", "gradient_sums", "gradient_count"]
        kept = {key: group[key] for key in lasting if key in group}
        group.clear()
        group.update(MixedOptimizer.settings_of(design) | kept, stage=len(switches))
    return design
