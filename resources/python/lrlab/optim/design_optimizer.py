"""The engine's own optimizers, as one `torch.optim.Optimizer` for the user's loop."""

import dataclasses
import math
import warnings
from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import Any

import torch

from lrlab.design.design import Design
from lrlab.errors import InputError
from lrlab.optim.kinds import Group
from lrlab.optim.updater import Updater


def _assign(design: Design, model: torch.nn.Module) -> list[Group]:
    """Each parameter goes to the first group with a pattern that fits its name."""
    named = dict(model.named_parameters())
    free = [name for name, parameter in named.items() if parameter.requires_grad]
    if count := len(named) - len(free):
        warnings.warn(f"{count} parameters have requires_grad off and are in no group", stacklevel=4)
    groups = []
    for index, one in enumerate(design.groups):
        for pattern in one.match:
            if not any(fnmatchcase(name, pattern) for name in named):
                raise InputError(f"groups[{index}].match", f'"{pattern}" fits no parameter')
        taken = dict.fromkeys(name for name in free if any(fnmatchcase(name, fit) for fit in one.match))
        if not taken and one.group.thaws_at < math.inf:
            raise InputError(f"groups[{index}]", f'"{one.group.name}" gets no parameter that can be trained')
        free = [name for name in free if name not in taken]
        groups.append(dataclasses.replace(one.group, parameters=list(taken)))
    if free:
        raise InputError("groups", f"these parameters are in no group: {', '.join(free)}")
    return groups


class DesignOptimizer(torch.optim.Optimizer):
    """Its scheduler keeps each group's `step` and channels up to date."""

    def __init__(self, design: Design, model: torch.nn.Module) -> None:
        groups = _assign(design, model)
        self._updater = Updater(groups, dict(model.named_parameters()), design.clip_norm)
        self._updated_until = 0
        members = zip(groups, self._updater.members, strict=True)
        super().__init__(
            [{"params": list(own.values()), "name": one.name} for one, own in members], {"lr": 0.0}
        )

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_updater": self._updater, "_updated_until": self._updated_until}

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        step = self.param_groups[0]["step"]
        again = torch.enable_grad()(closure) if closure else None
        loss = again() if again else None
        if not self._updater.needs_closure(step):
            self._updater.update(step, self.param_groups, math.nan, lambda: math.nan)
        elif again and loss is not None:
            self._updater.update(step, self.param_groups, loss.item(), lambda: again().item())
        else:
            raise ValueError("L-BFGS needs a closure that returns the loss: optimizer.step(closure)")
        self._updated_until = step + 1
        return loss

    def state_dict(self) -> dict[str, Any]:
        return super().state_dict() | {"updated_until": self._updated_until, "slots": self._updater.save()}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        super().load_state_dict(state_dict)
        self._updated_until = state_dict["updated_until"]
        self._updater.restore(self._updated_until, state_dict["slots"])
