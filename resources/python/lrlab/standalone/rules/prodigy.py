"""Prodigy."""

from typing import Any, ClassVar

import torch

from lrlab.standalone.rule import Rule, Update, total_of, zeros_for


class Prodigy(Rule):
    """Adam that estimates its own rate (arXiv:2306.06101), as `prodigyopt` does. Groups' rates may differ.

    After a step, a group's `d` is the estimate and its `chosen_lr` the rate that was applied.
    """

    DEFAULTS: ClassVar = {
        "lr": 1.0,
        "betas": (0.9, 0.999),
        "beta3": None,
        "eps": 1e-8,
        "d0": 1e-6,
        "d_coef": 1.0,
        "growth_rate": None,
        "use_bias_correction": False,
        "safeguard_warmup": False,
    }
    #: One step must take in all of its groups.
    POOLS = True

    def first_state(self, weights: torch.Tensor, group: dict[str, Any]) -> dict[str, Any]:
        # A newcomer takes the estimate, and the largest one so far, that the others have found.
        found = (
            state["estimates"] for state in self.state.values() if "estimates" in state and state["step"]
        )
        numbers = {"step": 0, "progress": 0.0, "estimates": next(found, (group["d0"], group["d0"]))}
        return zeros_for(weights, "mean", "square", "sum") | numbers | {"start": weights.detach().clone()}

    @staticmethod
    def rate_of(one: Update) -> float:
        group, step = one.group, one.state["step"]
        first, second = group["betas"]
        correction = (1 - second**step) ** 0.5 / (1 - first**step) if group["use_bias_correction"] else 1
        return float(group["lr"] * correction)

    def update_all(self, updates: list[Update]) -> None:
        for one in updates:
            one.group.update(
                d=one.state["estimates"][0], chosen_lr=float(one.group["lr"]) * one.state["estimates"][0]
            )
        # A step at rate 0 would tell it nothing of the distance.
        updates = [one for one in updates if one.group["lr"] > 0]
        progress = spread = 0.0
        for one in updates:
            weights, gradient, state, group = one
            state["step"] += 1
            keep = group["betas"][1] ** 0.5 if group["beta3"] is None else group["beta3"]
            rate, scale = self.rate_of(one), state["estimates"][0] ** 2 / group["d0"]
            state["sum"].mul_(keep).add_(gradient, alpha=scale * (1 if group["safeguard_warmup"] else rate))
            gained = total_of((state["start"] - weights).mul_(gradient))
            state["progress"] = keep * state["progress"] + scale * rate * gained
            progress, spread = progress + state["progress"], spread + total_of(state["sum"].abs())
        for one in updates:
            self.step_with(one, one.group["d_coef"] * progress / spread if spread > 0 else 0)

    def step_with(self, one: Update, guess: float) -> None:
        weights, gradient, state, group = one
        (first, second), before, rate = group["betas"], state["estimates"][0], self.rate_of(one)
        now = largest = max(state["estimates"][1], guess)
        if group["growth_rate"] is not None and before != group["d0"]:
            now = min(now, before * group["growth_rate"])
        state["estimates"], group["d"] = (now, largest), now
        state["square"].mul_(second).addcmul_(gradient, gradient, value=before**2 * (1 - second))
        along = (
            state["mean"].mul_(first).add_(gradient, alpha=before * (1 - first)) if first else gradient * now
        )
        weights.mul_(1 - rate * before * group["weight_decay"])
        weights.addcdiv_(along, state["square"].sqrt().add_(now * group["eps"]), value=-rate * before)
