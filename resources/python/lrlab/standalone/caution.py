"""The cautious form of an optimizer whose step does not depend on the weights (arXiv:2411.16085)."""

from typing import Any

import torch

from lrlab.standalone.rule import require_whole, total_of


def step_cautiously(optimizer: torch.optim.Optimizer, group: dict[str, Any]) -> None:
    """Leaves out the steps that go against the gradient, and lengthens the rest as timm does."""
    trained = [one for one in group["params"] if one.grad is not None]
    require_whole("A cautious optimizer", trained[0])
    decay, shrinks = group["weight_decay"], group.get("decoupled_weight_decay")
    with torch.no_grad():
        before = [one * (1 - group["lr"] * decay if shrinks else 1) for one in trained]
        for parameter in trained:
            if decay and not shrinks:
                parameter.grad = parameter.grad + decay * parameter
            # From 0, the weights become the step itself, with none of it lost to rounding.
            parameter.zero_()
        try:
            optimizer.step()
            for step in trained:
                descends = step.sign() * step.grad.sign() < 0
                step.mul_(descends).div_(max(total_of(descends) / step.numel(), 1e-3))
        finally:
            for step, weights in zip(trained, before, strict=True):
                step.add_(weights)
