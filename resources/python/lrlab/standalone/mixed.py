"""Several optimizers behind one."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch

from lrlab.standalone.averaging import TwoPoints
from lrlab.standalone.caution import step_cautiously
from lrlab.standalone.names import design_name


def is_mixed(designs: list[dict[str, Any]]) -> bool:
    # Adagrad fills its state as it is made, from its argument and not from the group.
    return len({design["optimizer"] for design in designs}) > 1 or any(
        "switches" in design
        or (design["optimizer"] is torch.optim.Adagrad and "initial_accumulator_value" in design["options"])
        or design["options"].get("cautious")
        for design in designs
    )


class MixedOptimizer(
    # if two_points
    TwoPoints,
    # end
    torch.optim.Optimizer,
):
    """Steps each group with its own optimizer, and holds the state of them all."""

    def __init__(self, designs: list[dict[str, Any]], groups: list[dict[str, Any]]) -> None:
        self.designs = {design["name"]: design for design in designs}
        self.parts: dict[tuple[Any, ...], torch.optim.Optimizer] = {}
        super().__init__(groups, {})

    @classmethod
    def maker(cls, designs: list[dict[str, Any]]) -> Callable[..., torch.optim.Optimizer]:
        return partial(cls, designs)

    @staticmethod
    def settings_of(design: dict[str, Any]) -> dict[str, Any]:
        settings: dict[str, Any] = design["optimizer"]([torch.zeros(2, 2)]).defaults | design["options"]
        return settings

    def design_of(self, group: dict[str, Any]) -> dict[str, Any]:
        """By name, since ZeRO shows one group at a time. One that was added later follows the fastest."""
        fastest = max(self.designs.values(), key=lambda design: design["peak"])
        return self.designs.get(design_name(group), fastest)

    def add_param_group(self, param_group: dict[str, Any]) -> None:
        settings = self.settings_of(self.design_of(param_group)) | self.defaults
        # if switch
        settings |= {"stage": 0, "state_stage": 0}
        # end
        super().add_param_group(settings | param_group)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"designs": self.designs}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self.parts = {}

    def part(self, group: dict[str, Any]) -> torch.optim.Optimizer:
        """The group's optimizer, working on this one's state."""
        design, stage = self.design_of(group), group.get("stage", 0)
        if (key := (id(group["params"][0]), stage)) not in self.parts:
            make = [design, *design.get("switches", [])][stage]["optimizer"]
            first = {
                name: group[name] for name in ["initial_accumulator_value"] if make is torch.optim.Adagrad
            }
            self.parts[key] = made = make([dict(group)], **first)
            self.state.update({one: state for one, state in made.state.items() if not self.state[one]})
        part = self.parts[key]
        part.param_groups, part.state = [group], self.state
        return part

    def step(self, closure: Callable[[], float] | None = None) -> Any:
        return self.update(closure)

    def update(self, closure: Callable[[], float] | None) -> Any:
        with torch.enable_grad():
            loss = closure() if closure else None
        # if two_points
        self.require_training()
        # end
        parts: dict[object, torch.optim.Optimizer] = {}
        for group in self.param_groups:
            if any(parameter.grad is not None for parameter in group["params"]):
                part = self.part(group)
                lead = parts.setdefault(type(part) if getattr(part, "POOLS", False) else id(group), part)
                lead.param_groups += [] if lead is part else [group]
        for part in parts.values():
            # if cautious
            if part.param_groups[0].get("cautious"):
                step_cautiously(part, part.param_groups[0])
                continue
            # end
            part.step()
        return loss
