"""A design in the user's own training loop."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import torch

from lrlab.design.design import Design
from lrlab.design.files import read_document
from lrlab.errors import InputError
from lrlab.fields import checked
from lrlab.optim.building import Names, optimizer_for
from lrlab.optim.slots import Slots
from lrlab.registry import read_ema
from lrlab.standalone.groups import apply_design
from lrlab.standalone.names import design_name, named_parameters, split_parameters
from lrlab.standalone.schedule import Schedule, innermost
from lrlab.standalone.weight_average import average_weights

__all__ = ["Schedule", "average", "load", "scheduler"]


@contextmanager
def _naming(path: str | os.PathLike[str]) -> Iterator[Path]:
    try:
        yield Path(path)
    except ValueError as error:
        raise InputError("", f"{os.fspath(path)}: {error}") from None


def _migrate(design: Design, names: Names, optimizer: torch.optim.Optimizer, saved: dict[str, Any]) -> Any:
    """Format 1 saved the state of `load`'s optimizer as the slots of a checkpoint."""
    if "slots" not in saved:
        return None
    members = [
        [
            one
            for group in optimizer.param_groups
            if design_name(group) == own["name"]
            for one in group["params"]
        ]
        for own in design.groups
    ]
    then = optimizer_for(design.groups, members, names, design.length)
    by_name = {own["name"]: own for own in design.groups}
    for group in then.param_groups:
        apply_design(
            by_name[design_name(group)], group, max(0, saved["updated_until"] - 1), design.length, False
        )
    Slots(then, design.groups, names).restore(saved["slots"])
    return then.state_dict()


def scheduler(
    optimizer: torch.optim.Optimizer,
    path: str | os.PathLike[str],
    total_steps: int | None = None,
    *,
    steps_per_epoch: int | None = None,
) -> Schedule:
    """Drives your optimizer through a project file, or an exported JSON or YAML config.

    `total_steps` stretches the design to that many updates. `steps_per_epoch` replaces the file's epoch.
    """
    with _naming(path) as file:
        design = Design(read_document(file), total_steps, steps_per_epoch, builds=False)
        return Schedule(optimizer, design.groups, design.length)


def load(
    path: str | os.PathLike[str],
    model: torch.nn.Module,
    total_steps: int | None = None,
    *,
    steps_per_epoch: int | None = None,
    loss: torch.nn.Module | None = None,
) -> tuple[torch.optim.Optimizer, Schedule]:
    """The design's optimizer for your model, and its scheduler.

    `loss` is for a loss module with parameters. The other arguments are those of `scheduler`.
    """
    with _naming(path) as file:
        design = Design(read_document(file), total_steps, steps_per_epoch, builds=True)
        names: Names = {parameter: name for name, parameter in named_parameters(model, loss).items()}
        optimizer = optimizer_for(
            design.groups, split_parameters(model, loss, design.groups), names, design.length
        )
        optimizer.register_load_state_dict_pre_hook(partial(_migrate, design, names), prepend=True)
        return optimizer, Schedule(optimizer, design.groups, design.length)


def average(
    path: str | os.PathLike[str], model: torch.nn.Module, optimizer: torch.optim.Optimizer
) -> torch.nn.Module:
    """A copy of the model that keeps the design's `ema` of its weights, at each of the optimizer's steps."""
    with _naming(path) as file:
        if (decay := read_ema(checked(read_document(file), dict, ""))) is None:
            raise InputError("ema", "missing; expected the decay of the average, such as 0.99")
        return average_weights(model, innermost(optimizer), decay)
