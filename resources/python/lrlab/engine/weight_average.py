"""A run's `ema`, and evaluating other weights than it trains."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import torch

from lrlab.engine.tensor_files import Tensors
from lrlab.errors import InputError
from lrlab.standalone.rule import widened

PREFIX = "ema/"


class WeightAverage:
    """As `torch.optim.swa_utils` keeps it: the first update copies the parameters."""

    def __init__(self, decay: float, parameters: Mapping[str, torch.Tensor]) -> None:
        self._decay, self._parameters = decay, parameters
        self.values: dict[str, torch.Tensor] = {}

    def update(self) -> None:
        for name, parameter in self._parameters.items():
            weights = widened(parameter.detach())
            if name in self.values:
                self.values[name].lerp_(weights, 1 - self._decay)
            else:
                self.values[name] = weights.clone()

    def save(self) -> dict[str, torch.Tensor]:
        return {PREFIX + name: one for name, one in self.values.items()}

    def restore(self, saved: Tensors) -> None:
        for name, parameter in self._parameters.items():
            if (stored := saved.get(PREFIX + name)) is not None:
                if stored.shape != parameter.shape:
                    raise InputError("", f"{PREFIX}{name} has the wrong shape, {list(stored.shape)}")
                self.values[name] = widened(stored).to(parameter.device, copy=True)


@contextmanager
def holding(parameters: Mapping[str, torch.Tensor], values: Tensors) -> Iterator[None]:
    """Meanwhile the parameters that `values` names have those."""
    held = {name: parameters[name].detach().clone() for name in values}
    try:
        for name, other in values.items():
            parameters[name].detach().copy_(other)
        yield
    finally:
        for name, own in held.items():
            parameters[name].detach().copy_(own)
