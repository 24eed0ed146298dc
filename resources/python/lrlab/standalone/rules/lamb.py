"""LAMB."""

from typing import Any, ClassVar

import torch

from lrlab.standalone.rule import Rule, Update, adam_divisor, total_of, track_moments, zeros_for


class Lamb(Rule):
    """Adam, with each parameter's step scaled to its size (arXiv:1904.00962). It clips as timm's does."""

    DEFAULTS: ClassVar = {
        "lr": 1e-3,
        "betas": (0.9, 0.999),
        "eps": 1e-6,
        "weight_decay": 0.01,
        "max_grad_norm": 1.0,
        "trust_clip": False,
        "always_adapt": False,
    }
    #: One step must take in all of its groups.
    POOLS = True

    def first_state(self, weights: torch.Tensor, group: dict[str, Any]) -> dict[str, Any]:
        return zeros_for(weights, "mean", "square") | {"step": 0}

    def update_all(self, updates: list[Update]) -> None:
        norm = sum(total_of(one.gradient.square()) for one in updates) ** 0.5
        for one in updates:
            limit = one.group["max_grad_norm"]
            self.update(one._replace(gradient=one.gradient * (limit / norm)) if 0 < limit < norm else one)

    def update(self, one: Update) -> None:
        weights, gradient, state, group = one
        state["step"] += 1
        track_moments(state, gradient, group["betas"])
        along = state["mean"].div(1 - group["betas"][0] ** state["step"]).div_(adam_divisor(state, group))
        along.add_(weights, alpha=group["weight_decay"])
        ratio = 1.0
        if group["weight_decay"] or group["always_adapt"]:
            size, length = total_of(weights.square()), total_of(along.square())
            ratio = (size / length) ** 0.5 if size and length else 1.0
        weights.sub_(along, alpha=group["lr"] * (min(ratio, 1) if group["trust_clip"] else ratio))
