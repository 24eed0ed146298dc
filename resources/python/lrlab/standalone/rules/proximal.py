"""TensorFlow's proximal optimizers."""

from typing import Any, ClassVar

import torch

from lrlab.standalone.rule import Rule, Update, cut


class ProximalSGD(Rule):
    """A gradient step, then a pull toward 0 that makes small weights exactly 0."""

    DEFAULTS: ClassVar = {"lr": 0.1, "l1": 0.0, "l2": 0.0}
    TAKES_PIECES = True

    def first_state(self, weights: torch.Tensor, group: dict[str, Any]) -> dict[str, Any]:
        return {"step": 0}

    def update(self, one: Update) -> None:
        weights, gradient, state, group = one
        state["step"] += 1
        gradient = gradient.add(weights, alpha=group["weight_decay"])
        rate = group["lr"]
        if "squares" in state:
            rate = rate / state["squares"].addcmul_(gradient, gradient).sqrt()
        weights.copy_(cut(weights - rate * gradient, rate * group["l1"]) / (1 + rate * group["l2"]))


class ProximalAdagrad(ProximalSGD):
    """With Adagrad's rate for each weight."""

    DEFAULTS: ClassVar = ProximalSGD.DEFAULTS | {"initial_accumulator_value": 0.1}

    def first_state(self, weights: torch.Tensor, group: dict[str, Any]) -> dict[str, Any]:
        return {"step": 0, "squares": torch.full_like(weights, group["initial_accumulator_value"])}
