"""What the optimizers that torch.optim lacks have in common."""

from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

import torch

from lrlab.standalone.callers import locals_of_caller


class Update(NamedTuple):
    """One parameter's part in a step."""

    weights: torch.Tensor
    gradient: torch.Tensor
    state: dict[str, Any]
    group: dict[str, Any]


def widened(values: torch.Tensor) -> torch.Tensor:
    return values.to(torch.promote_types(values.dtype, torch.float32))


def require_whole(name: str, parameter: torch.Tensor) -> None:
    if hasattr(parameter, "_fsdp_flattened") or locals_of_caller("deepspeed.runtime"):
        raise ValueError(
            f"{name} needs whole parameters, and DeepSpeed and FSDP 1 give the optimizer flattened pieces; "
            "use DistributedDataParallel or FSDP 2"
        )


class Rule(torch.optim.Optimizer):
    """A subclass gives its `DEFAULTS`, a parameter's `first_state`, and its `update`."""

    DEFAULTS: ClassVar[dict[str, Any]]
    #: It works as well on a flattened piece of the model.
    TAKES_PIECES = False
    #: It works in float32 on parameters of half precision.
    WIDENS = True

    def __init__(self, groups: list[Any]) -> None:
        super().__init__(groups, {"weight_decay": 0.0, "own_rule": True, **self.DEFAULTS})

    def first_state(self, weights: torch.Tensor, group: dict[str, Any]) -> dict[str, Any]:
        raise NotImplementedError

    def update(self, one: Update) -> None:
        raise NotImplementedError

    def update_all(self, updates: list[Update]) -> None:
        for one in updates:
            self.update(one)

    def step(self, closure: Callable[[], float] | None = None) -> Any:
        with torch.enable_grad():
            loss = closure() if closure else None
        trained = [
            (one, group) for group in self.param_groups for one in group["params"] if one.grad is not None
        ]
        if trained and not self.TAKES_PIECES:
            require_whole(type(self).__name__, trained[0][0])
        with torch.no_grad():
            updates = [self.prepare(parameter, group) for parameter, group in trained]
            self.update_all(updates)
            for (parameter, _), one in zip(trained, updates, strict=True):
                if parameter.dtype != one.weights.dtype:
                    parameter.copy_(one.weights)
        return loss

    def prepare(self, parameter: Any, group: dict[str, Any]) -> Update:
        weights = widened(parameter) if self.WIDENS else parameter
        state = self.state[parameter]
        if not state:
            state.update(self.first_state(weights, group))
        # Loading a checkpoint gives the state the parameter's type.
        state.update({key: one.to(weights.dtype) for key, one in state.items() if torch.is_tensor(one)})
        return Update(weights, parameter.grad.to_dense().to(weights.dtype), state, group)


def zeros_for(weights: torch.Tensor, *slots: str) -> dict[str, Any]:
    return {slot: torch.zeros_like(weights) for slot in slots}


def track_moments(state: dict[str, Any], gradient: torch.Tensor, betas: tuple[float, float]) -> None:
    state["mean"].lerp_(gradient, 1 - betas[0])
    state["square"].mul_(betas[1]).addcmul_(gradient, gradient, value=1 - betas[1])


def adam_divisor(state: dict[str, Any], group: dict[str, Any]) -> torch.Tensor:
    square: torch.Tensor = state["square"]
    return square.div(1 - group["betas"][1] ** state["step"]).sqrt_().add_(group["eps"])


def total_of(values: Any) -> float:
    """Under FSDP 2, over all processes."""
    total = values.sum()
    return float(total.full_tensor() if hasattr(total, "full_tensor") else total)


def cut(values: torch.Tensor, amount: float | torch.Tensor) -> torch.Tensor:
    """Moved toward 0 by `amount`, and no further."""
    return values.sign() * (values.abs() - amount).clamp_(min=0)
