"""AdEMAMix."""

import math
from typing import Any, ClassVar

import torch

from lrlab.standalone.rule import Rule, Update, adam_divisor, track_moments, zeros_for


class AdEMAMix(Rule):
    """AdamW with a second, slow momentum (arXiv:2409.03137)."""

    DEFAULTS: ClassVar = {
        "lr": 1e-3,
        "betas": (0.9, 0.999),
        "eps": 1e-8,
        "alpha": 5.0,
        "beta3": 0.9999,
        "t_alpha_beta3": 0,
        "decoupled_weight_decay": True,
    }
    TAKES_PIECES = True

    def first_state(self, weights: torch.Tensor, group: dict[str, Any]) -> dict[str, Any]:
        return zeros_for(weights, "mean", "square", "slow_mean") | {"step": 0}

    def update(self, one: Update) -> None:
        weights, gradient, state, group = one
        state["step"] += 1
        first, slow = group["betas"][0], group["beta3"]
        share = min(1, state["step"] / max(1, group["t_alpha_beta3"]))
        if share < 1 and first < slow:
            # The half-life grows evenly.
            slow = math.exp(1 / (share / math.log(slow) + ((1 - share) / math.log(first) if first else 0)))
        track_moments(state, gradient, group["betas"])
        state["slow_mean"].lerp_(gradient, 1 - slow)
        along = (
            state["mean"]
            .div(1 - first ** state["step"])
            .add_(state["slow_mean"], alpha=share * group["alpha"])
        )
        weights.mul_(1 - group["lr"] * group["weight_decay"])
        weights.addcdiv_(along, adam_divisor(state, group), value=-group["lr"])
