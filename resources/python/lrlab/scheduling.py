"""A design in the user's own training loop."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from lrlab.design.design import Design
from lrlab.design.files import read_document
from lrlab.errors import InputError
from lrlab.fields import CHANNELS
from lrlab.optim.design_optimizer import DesignOptimizer
from lrlab.optim.kinds import set_channel


class Schedule(torch.optim.lr_scheduler.LRScheduler):
    """Call `step()` after each `optimizer.step()`. Past `total_steps` the last values hold."""

    def __init__(self, optimizer: torch.optim.Optimizer, design: Design) -> None:
        groups = optimizer.param_groups
        if len(design.groups) not in (1, len(groups)):
            raise InputError(
                "groups", f"the design has {len(design.groups)}, and the optimizer {len(groups)}"
            )
        self.total_steps = design.timeline.steps
        self._designs = design.groups * (len(groups) // len(design.groups))
        # Where one design drives several groups, those that were spared the others' decay stay so.
        decays = [bool(group.get("weight_decay")) for group in groups]
        self._spared = [len(design.groups) == 1 and any(decays) and not decay for decay in decays]
        super().__init__(optimizer)

    def get_lr(self) -> list[float | torch.Tensor]:
        """Also sets the other channels, since the base class knows only the rate."""
        step, rates = min(self.last_epoch, self.total_steps - 1), []
        for design, spared, group in zip(
            self._designs, self._spared, self.optimizer.param_groups, strict=True
        ):
            values = design.values(step)
            rates.append(values.pop("lr"))
            if isinstance(self.optimizer, DesignOptimizer):
                kind = design.group.stage_at(step).kind
                values = {"weight_decay": 0.0} | kind.defaults | values
                for channel in CHANNELS[1:]:
                    group.pop(channel, None)
                group.update(
                    {key: values[key] for key in kind.channels() if key != "lr"}, step=self.last_epoch
                )
                continue
            for channel, value in values.items():
                if not (spared and channel == "weight_decay") and not set_channel(group, channel, value):
                    warnings.warn(f"the optimizer has no {channel}, so its curve is unused", stacklevel=2)
        return list(rates)

    def state_dict(self) -> dict[str, Any]:
        return {"last_epoch": self.last_epoch}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.last_epoch = state_dict["last_epoch"] - 1
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", message=".*before `optimizer.step")
            self.step()


@contextmanager
def _naming(path: str | os.PathLike[str]) -> Iterator[Path]:
    try:
        yield Path(path)
    except InputError as error:
        raise InputError("", f"{os.fspath(path)}: {error}") from None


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
        design = Design(read_document(file), total_steps, steps_per_epoch)
        schedule = Schedule(optimizer, design)
    if any(len(one.group.stages) > 1 or one.group.stages[0].interval > 1 for one in design.groups):
        warnings.warn("only lrlab.load's optimizer follows switches and intervals", stacklevel=2)
    return schedule


def load(
    path: str | os.PathLike[str],
    model: torch.nn.Module,
    total_steps: int | None = None,
    *,
    steps_per_epoch: int | None = None,
) -> tuple[torch.optim.Optimizer, Schedule]:
    """The design's optimizer for your model, and its scheduler. The arguments are those of `scheduler`."""
    with _naming(path) as file:
        design = Design(read_document(file), total_steps, steps_per_epoch)
        optimizer = DesignOptimizer(design, model)
        return optimizer, Schedule(optimizer, design)
