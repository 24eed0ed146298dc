"""Several optimizers behind one."""

from collections.abc import Callable
from typing import Any

import torch
from design import GROUPS


class MixedOptimizer(torch.optim.Optimizer):
    """Steps each group with its own optimizer, and holds the state of them all."""

    def __init__(self, groups: list[dict[str, Any]]) -> None:
        groups = [design["optimizer"]([group]).param_groups[0] for design, group in zip(GROUPS, groups)]
        # if switch
        groups = [{**group, "stage": 0, "state_stage": 0} for group in groups]
        # end
        super().__init__(groups, {})
        self.parts: dict[tuple[int, int], torch.optim.Optimizer] = {}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self.parts = {}

    def part(self, index: int, group: dict[str, Any]) -> torch.optim.Optimizer:
        """The group's optimizer, working on this one's state."""
        stage = group.get("stage", 0)
        if (index, stage) not in self.parts:
            make = [GROUPS[index], *GROUPS[index].get("switches", [])][stage]["optimizer"]
            arguments: dict[str, Any] = {}
            # if first_sum
            # Adagrad fills its state as it is made, from its argument and not from the group.
            arguments = {key: group[key] for key in ["initial_accumulator_value"] if key in group}
            # end
            self.parts[index, stage] = made = make([dict(group)], **arguments)
            self.state.update({key: value for key, value in made.state.items() if not self.state[key]})
        part = self.parts[index, stage]
        part.param_groups, part.state = [group], self.state
        return part

    def step(self, closure: Callable[[], float] | None = None) -> Any:
        with torch.enable_grad():
            loss = closure() if closure else None
        for index, group in enumerate(self.param_groups):
            if any(parameter.grad is not None for parameter in group["params"]):
                self.part(index, group).step()
        return loss
