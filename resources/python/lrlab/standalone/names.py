"""Which of a model's parameters each group gets."""

import fnmatch
import warnings
from typing import Any

import torch


def plain_name(model: torch.nn.Module, name: str) -> str:
    """Without what torch.compile, DataParallel, FSDP, DeepSpeed and activation checkpointing add to it."""
    *path, last = name.split(".")
    kept, owner = [], model
    for part in path:
        wraps = any(
            kind.__name__ in ("DataParallel", "DistributedDataParallel", "DeepSpeedEngine")
            for kind in type(owner).__mro__
        )
        if part != "_orig_mod" and not part.endswith("_wrapped_module") and not (wraps and part == "module"):
            kept.append(part)
        owner = getattr(owner, part, owner)
    return ".".join([*kept, last])


def named_parameters(model: torch.nn.Module, loss: object) -> dict[str, torch.nn.Parameter]:
    """Those of a loss module come last, under `loss.`, but for a network that it keeps in eval mode."""
    named = dict(model.named_parameters())
    if isinstance(loss, torch.nn.Module):
        known = {
            *named.values(),
            *(one for part in loss.modules() if not part.training for one in part.parameters()),
        }
        named |= {name: one for name, one in loss.named_parameters("loss") if one not in known}
    return named


def split_parameters(
    model: torch.nn.Module, loss: object, groups: list[dict[str, Any]]
) -> list[list[torch.nn.Parameter]]:
    """Each parameter goes to the first group with a pattern that fits its name, with or without wrappers."""
    named = named_parameters(model, loss)
    spellings = {name: (name, plain_name(model, name)) for name in named}
    free = {name for name, parameter in named.items() if parameter.requires_grad}
    if count := len(named) - len(free):
        warnings.warn(f"{count} parameters have requires_grad off and are in no group", stacklevel=4)
    members = []
    for design in groups:
        taken: set[str] = set()
        for pattern in design["match"]:
            fitting = {name for name in named if fnmatch.filter(spellings[name], pattern)}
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


def design_name(group: dict[str, Any]) -> Any:
    """Of the design that a parameter group follows."""
    return group.get("design", group.get("name"))


def is_bias_or_norm(parameter: torch.Tensor) -> bool:
    if hasattr(parameter, "_fsdp_flattened"):
        raise ValueError(
            "spare_norms cannot tell norms from weights that FSDP has flattened; use fully_shard"
        )
    # ZeRO 3 keeps the shape apart.
    return len(getattr(parameter, "ds_shape", parameter.shape)) < 2
