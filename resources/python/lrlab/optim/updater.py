"""All groups' optimizers, as they thaw and switch."""

import math
from collections.abc import Mapping, Sequence

import torch

from lrlab.errors import InputError
from lrlab.optim.first_order import FirstOrder
from lrlab.optim.kinds import Group
from lrlab.optim.lbfgs import Closure, Lbfgs


class Updater:
    def __init__(
        self, groups: Sequence[Group], parameters: Mapping[str, torch.Tensor], clip_norm: float | None
    ) -> None:
        self.groups, self._clip_norm = groups, clip_norm
        self.members = [{name: parameters[name] for name in group.parameters} for group in groups]
        self._separate: dict[int, FirstOrder] = {}
        self._joint: Lbfgs | None = None
        # What cannot work is refused now, and not halfway through the run.
        for group in groups:
            for stage in group.stages:
                stage.arguments()
                begins = max(stage.begins, group.thaws_at)
                if (
                    begins < math.inf
                    and len({self._is_joint(i, int(begins)) for i in self.thawed(begins)}) > 1
                ):
                    raise InputError("groups", "L-BFGS takes all unfrozen parameters as one group")

    def thawed(self, step: float) -> list[int]:
        return [index for index, group in enumerate(self.groups) if group.thaws_at <= step]

    def _is_joint(self, index: int, step: int) -> bool:
        return self.groups[index].stage_at(step).name == "lbfgs"

    def needs_closure(self, step: int) -> bool:
        return any(self._is_joint(index, step) for index in self.thawed(step))

    def _arrange(self, step: int) -> None:
        """Starts, with fresh state, the optimizers that have `step` and are not yet running."""
        thawed = self.thawed(step)
        if self.needs_closure(step):
            stage = self.groups[thawed[0]].stage_at(step)
            members = {name: one for index in thawed for name, one in self.members[index].items()}
            if not self._joint or self._joint.stage is not stage or self._joint.names != sorted(members):
                self._joint, self._separate = Lbfgs(stage, members), {}
            return
        self._joint = None
        for index in thawed:
            stage = self.groups[index].stage_at(step)
            if index not in self._separate or self._separate[index].stage is not stage:
                self._separate[index] = FirstOrder(stage, self.members[index])

    def update(self, step: int, values: Sequence[Mapping[str, float]], loss: float, closure: Closure) -> None:
        """Takes the step from the parameters' gradients. Only L-BFGS looks at the loss and the closure."""
        self._arrange(step)
        thawed = self.thawed(step)
        if self._joint:
            self._joint.update(step, values[thawed[0]], loss, closure)
            return
        if self._clip_norm is not None:
            trained = [one for index in thawed for one in self.members[index].values()]
            torch.nn.utils.clip_grad_norm_(trained, self._clip_norm)
        for index in thawed:
            self._separate[index].update(step, values[index])

    def save(self) -> dict[str, torch.Tensor]:
        """The keys hold parameters' names and no group's, so the state survives regrouping."""
        saved = self._joint.save() if self._joint else {}
        for optimizer in self._separate.values():
            saved |= optimizer.save()
        return saved

    def restore(self, step: int, saved: Mapping[str, torch.Tensor]) -> None:
        """To where it stood just before `step`."""
        self._joint, self._separate = None, {}
        if step > 0:
            self._arrange(step - 1)
        for optimizer in [self._joint] if self._joint else self._separate.values():
            optimizer.restore(saved)
