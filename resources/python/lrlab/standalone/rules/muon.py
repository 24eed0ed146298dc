"""Muon."""

from typing import Any, ClassVar

import torch

from lrlab.standalone.rule import Rule, Update, zeros_for


class Muon(Rule):
    """As `torch.optim.Muon`, but it takes a convolution's kernel too, with a row for each output channel."""

    DEFAULTS: ClassVar = {
        "lr": 1e-3,
        "momentum": 0.95,
        "weight_decay": 0.1,
        "nesterov": True,
        "ns_steps": 5,
        "ns_coefficients": (3.4445, -4.775, 2.0315),
        "adjust_lr_fn": "original",
        "eps": 1e-7,
    }
    WIDENS = False

    def first_state(self, weights: torch.Tensor, group: dict[str, Any]) -> dict[str, Any]:
        return zeros_for(weights, "momentum_buffer")

    def update(self, one: Update) -> None:
        weights, gradient, state, group = one
        if weights.ndim < 2:
            raise ValueError(f"Muon takes only matrices, and got a parameter of shape {list(weights.shape)}")
        velocity = state["momentum_buffer"].lerp_(gradient, 1 - group["momentum"])
        direction = (gradient.lerp(velocity, group["momentum"]) if group["nesterov"] else velocity).flatten(1)
        rows, columns = direction.shape
        wide = (direction.T if rows > columns else direction).bfloat16()
        wide = wide / wide.norm().clamp(min=group["eps"])
        linear, cubic, quintic = group["ns_coefficients"]
        for _ in range(group["ns_steps"]):
            gram = wide @ wide.T
            wide = wide.addmm(gram.addmm(gram, gram, beta=cubic, alpha=quintic), wide, beta=linear)
        suits_adamw = group["adjust_lr_fn"] == "match_rms_adamw"
        factor = 0.2 * max(rows, columns) ** 0.5 if suits_adamw else max(1, rows / columns) ** 0.5
        weights.mul_(1 - group["lr"] * group["weight_decay"])
        weights.sub_((wide.T if rows > columns else wide).reshape_as(weights), alpha=group["lr"] * factor)
