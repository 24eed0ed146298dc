"""FTRL."""

from typing import Any, ClassVar

import torch

from lrlab.standalone.rule import Rule, Update, cut, zeros_for


class Ftrl(Rule):
    """TensorFlow's FTRL-Proximal: it solves for each weight from all its gradients."""

    DEFAULTS: ClassVar = {"lr": 0.1, "l1": 0.0, "l2": 0.0, "initial_accumulator_value": 0.1, "lr_power": -0.5}
    TAKES_PIECES = True

    def first_state(self, weights: torch.Tensor, group: dict[str, Any]) -> dict[str, Any]:
        return {
            "step": 0,
            "squares": torch.full_like(weights, group["initial_accumulator_value"]),
        } | zeros_for(weights, "linear")

    def update(self, one: Update) -> None:
        weights, gradient, state, group = one
        # It divides by the rate.
        if group["lr"] == 0:
            return
        state["step"] += 1
        gradient = gradient.add(weights, alpha=group["weight_decay"])
        before = state["squares"] ** -group["lr_power"] / group["lr"]
        after = state["squares"].addcmul_(gradient, gradient) ** -group["lr_power"] / group["lr"]
        state["linear"].add_(gradient - (after - before) * weights)
        weights.copy_(-cut(state["linear"], group["l1"]) / (after + 2 * group["l2"]).clamp_(min=1e-30))
