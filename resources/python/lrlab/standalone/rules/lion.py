"""Lion."""

from typing import Any, ClassVar

import torch

from lrlab.standalone.rule import Rule, Update, zeros_for


class Lion(Rule):
    """Moves every weight by the rate, in the direction of its momentum (arXiv:2302.06675)."""

    DEFAULTS: ClassVar = {"lr": 1e-4, "betas": (0.9, 0.99), "decoupled_weight_decay": True}
    TAKES_PIECES, WIDENS = True, False

    def first_state(self, weights: torch.Tensor, group: dict[str, Any]) -> dict[str, Any]:
        return zeros_for(weights, "mean")

    def update(self, one: Update) -> None:
        weights, gradient, state, group = one
        follow, keep = group["betas"]
        weights.mul_(1 - group["lr"] * group["weight_decay"])
        weights.sub_(gradient.lerp(state["mean"], follow).sign_().mul_(group["lr"]))
        state["mean"].lerp_(gradient, 1 - keep)
