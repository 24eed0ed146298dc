"""An optimizer that torch.optim lacks."""

from collections.abc import Callable
from typing import Any

import torch


class Lion(torch.optim.Optimizer):
    """Moves every weight by the rate, in the direction of its momentum (arXiv:2302.06675)."""

    def __init__(self, groups: list[Any]) -> None:
        super().__init__(groups, {"lr": 1e-4, "betas": (0.9, 0.99), "weight_decay": 0.0})

    def step(self, closure: Callable[[], float] | None = None) -> Any:
        with torch.enable_grad():
            loss = closure() if closure else None
        for group in self.param_groups:
            follow, keep = group["betas"]
            for parameter in group["params"]:
                if parameter.grad is None:
                    continue
                if not self.state[parameter]:
                    self.state[parameter]["mean"] = torch.zeros_like(parameter)
                weights, gradient = parameter.detach(), parameter.grad.detach()
                mean = self.state[parameter]["mean"]
                weights.mul_(1 - group["lr"] * group["weight_decay"])
                weights.sub_(gradient.lerp(mean, follow).sign_().mul_(group["lr"]))
                mean.lerp_(gradient, 1 - keep)
        return loss
