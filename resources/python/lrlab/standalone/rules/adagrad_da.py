"""Adagrad DA."""

from typing import Any, ClassVar

import torch

from lrlab.standalone.rule import Rule, Update, cut, zeros_for


class AdagradDA(Rule):
    """TensorFlow's dual averaging form of Adagrad: it sets each weight from the sum of its gradients."""

    DEFAULTS: ClassVar = {"lr": 0.1, "l1": 0.0, "l2": 0.0, "initial_accumulator_value": 0.1}
    TAKES_PIECES = True

    def first_state(self, weights: torch.Tensor, group: dict[str, Any]) -> dict[str, Any]:
        return {
            "step": 0,
            "squares": torch.full_like(weights, group["initial_accumulator_value"]),
        } | zeros_for(weights, "sum")

    def update(self, one: Update) -> None:
        weights, gradient, state, group = one
        state["step"] += 1
        gradient = gradient.add(weights, alpha=group["weight_decay"])
        divisor = (
            state["squares"].addcmul_(gradient, gradient).sqrt() + group["lr"] * state["step"] * group["l2"]
        )
        weights.copy_(-group["lr"] * cut(state["sum"].add_(gradient), state["step"] * group["l1"]) / divisor)
