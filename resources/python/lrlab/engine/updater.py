"""A run's optimizer, which takes its values from the client's tables."""

import functools
from collections.abc import Callable, Mapping, Sequence

import torch

from lrlab.engine.requests import RunSetup
from lrlab.optim.building import optimizer_for
from lrlab.optim.slots import Slots
from lrlab.optim.stages import stage_at, staged, stages_of
from lrlab.standalone.curves import Length
from lrlab.standalone.groups import apply_design
from lrlab.standalone.names import design_name


def _can_fuse(parameter: torch.Tensor) -> bool:
    return (
        parameter.is_floating_point()
        and parameter.is_contiguous()
        and (parameter.is_cpu or parameter.is_cuda)
    )


class Updater:
    def __init__(self, setup: RunSetup, parameters: Mapping[str, torch.nn.Parameter]) -> None:
        self._groups, self._length = setup.groups, Length(setup.steps, setup.steps)
        self.members = [[parameters[name] for name in group.parameters] for group in setup.groups]
        self._values: Sequence[Mapping[str, float]] = [{}] * len(setup.groups)
        self._designs = []
        for index, group in enumerate(setup.groups):
            thaws_at = group.thaws_at if group.thaws_at < setup.steps else None
            design = {"name": index, "peak": 0.0, "thaws_at": thaws_at, "spare_norms": group.spare_norms}
            curves = {channel: functools.partial(self._value, index, channel) for channel in group.curves}
            design = staged(design, group.optimizers, curves, setup.task.clip_norm, True)
            for stage in stages_of(design):
                if stage["kind"] in ("adam", "adamw") and all(map(_can_fuse, self.members[index])):
                    stage["options"]["fused"] = True
            self._designs.append(design)
        names: dict[torch.Tensor, str] = {parameter: name for name, parameter in parameters.items()}
        self._names = names
        self._optimizer = optimizer_for(self._designs, self.members, names, self._length)
        self._slots = Slots(self._optimizer, self._designs, names)

    def _value(self, group: int, channel: str, step: int, length: Length) -> float:
        return self._values[group].get(channel, 0.0)

    def thawed(self, step: int) -> list[int]:
        return [index for index, group in enumerate(self._groups) if group.thaws_at <= step]

    def interval(self, group: int, step: int) -> int:
        return int(stage_at(self._designs[group], step, self._length)["interval"])

    def _apply(self, step: int) -> None:
        for group in self._optimizer.param_groups:
            design, spared = self._designs[design_name(group)], group.get("spared", False)
            group["lr"] = apply_design(design, group, step, self._length, spared)

    def update(
        self, step: int, values: Sequence[Mapping[str, float]], loss: float, closure: Callable[[], float]
    ) -> None:
        """Takes the step from the gradients of `loss`. Only L-BFGS calls the closure for more."""
        self._values, known = values, [loss]
        self._apply(step)
        self._optimizer.step(lambda: known.pop() if known else closure())

    def results(self) -> dict[str, torch.Tensor]:
        """The averages that schedule-free optimizers have in place of parameters, by name."""
        states = self._optimizer.state.items()
        return {self._names[parameter]: state["average"] for parameter, state in states if "fast" in state}

    def chosen_rate(self, index: int) -> float | None:
        """That of the group's last update, if its optimizer finds its own."""
        own = (group for group in self._optimizer.param_groups if design_name(group) == index)
        return next((group["chosen_lr"] for group in own if "chosen_lr" in group), None)

    def save(self) -> dict[str, torch.Tensor]:
        return self._slots.save()

    def restore(self, step: int, saved: Mapping[str, torch.Tensor]) -> None:
        """To where it stood just before `step`."""
        if step > 0:
            self._apply(step - 1)
            self._slots.restore(saved)
