"""The schedule-free optimizers."""

from typing import Any, ClassVar

import torch

from lrlab.standalone.averaging import TwoPoints
from lrlab.standalone.rule import Rule, Update, adam_divisor, zeros_for


class ScheduleFreeSGD(Rule, TwoPoints):
    """Takes gradients between its own steps and their average (arXiv:2405.15682), as `schedulefree` does."""

    DEFAULTS: ClassVar = {"lr": 1.0, "momentum": 0.9, "warmup_steps": 0, "r": 0.0, "weight_lr_power": 2.0}

    def first_state(self, weights: torch.Tensor, group: dict[str, Any]) -> dict[str, Any]:
        numbers = {"step": 0, "highest_rate": 0.0, "weight_of_steps": 0.0, "blend": 0.0}
        return {"fast": weights.detach().clone(), "average": weights.detach().clone(), **numbers}

    def direction(self, one: Update) -> torch.Tensor:
        return one.gradient

    def update(self, one: Update) -> None:
        self.require_training()
        weights, _, state, group = one
        state["step"] += 1
        rate = float(group["lr"]) * min(1, state["step"] / max(1, group["warmup_steps"]))
        state["highest_rate"] = max(state["highest_rate"], rate)
        weight = state["step"] ** group["r"] * state["highest_rate"] ** group["weight_lr_power"]
        state["weight_of_steps"] += weight
        state["blend"] = group["betas"][0] if "betas" in group else group["momentum"]
        state["fast"].sub_(self.direction(one).add(weights, alpha=group["weight_decay"]), alpha=rate)
        state["average"].lerp_(state["fast"], weight and weight / state["weight_of_steps"])
        weights.copy_(state["fast"].lerp(state["average"], state["blend"]))


class ScheduleFreeAdamW(ScheduleFreeSGD):
    """Its steps are scaled as Adam's are."""

    DEFAULTS: ClassVar = {
        "lr": 0.0025,
        "betas": (0.9, 0.999),
        "eps": 1e-8,
        "warmup_steps": 0,
        "r": 0.0,
        "weight_lr_power": 2.0,
    }

    def first_state(self, weights: torch.Tensor, group: dict[str, Any]) -> dict[str, Any]:
        return super().first_state(weights, group) | zeros_for(weights, "square")

    def direction(self, one: Update) -> torch.Tensor:
        _, gradient, state, group = one
        state["square"].lerp_(gradient.square(), 1 - group["betas"][1])
        return gradient / adam_divisor(state, group)
