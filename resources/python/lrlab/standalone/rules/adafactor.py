"""Adafactor."""

from typing import Any, ClassVar

import torch

from lrlab.standalone.rule import Rule, Update, total_of, zeros_for


class Adafactor(Rule):
    """Keeps a mean square for each row and column of a matrix (arXiv:1804.04235), as Transformers' does."""

    DEFAULTS: ClassVar = {
        "lr": 1e-2,
        "momentum": 0.0,
        "scale_parameter": True,
        "relative_step": False,
        "warmup_init": False,
        "clip_threshold": 1.0,
        "decay_rate": -0.8,
        "eps": 1e-30,
        "eps_scale": 1e-3,
    }

    def first_state(self, weights: torch.Tensor, group: dict[str, Any]) -> dict[str, Any]:
        own = {"step": 0} | (zeros_for(weights, "mean") if group["momentum"] else {})
        if weights.ndim < 2:
            return own | zeros_for(weights, "square")
        return (
            own
            | zeros_for(weights.mean(-1, True), "row_square")
            | zeros_for(weights.mean(-2, True), "column_square")
        )

    def update(self, one: Update) -> None:
        weights, gradient, state, group = one
        step = state["step"] = state["step"] + 1
        share, squares = step ** group["decay_rate"], gradient.square().add_(group["eps"])
        if weights.ndim < 2:
            along = gradient * state["square"].lerp_(squares, share).rsqrt()
        else:
            rows = state["row_square"].lerp_(squares.mean(-1, True), share)
            columns = state["column_square"].lerp_(squares.mean(-2, True), share)
            along = (gradient * (rows / rows.mean(-2, True)).rsqrt()).mul_(columns.rsqrt())
        own_rate = min(1e-6 * step if group["warmup_init"] else 1e-2, step**-0.5)
        rate = own_rate if group["relative_step"] else float(group["lr"])
        if group["scale_parameter"]:
            rate *= max(group["eps_scale"], (total_of(weights.square()) / weights.numel()) ** 0.5)
        along.mul_(rate / max(1, (total_of(along.square()) / along.numel()) ** 0.5 / group["clip_threshold"]))
        if group["momentum"]:
            state.update({} if "mean" in state else zeros_for(weights, "mean"))
            along = state["mean"].lerp_(along, 1 - group["momentum"])
        weights.mul_(1 - rate * group["weight_decay"]).sub_(along)
