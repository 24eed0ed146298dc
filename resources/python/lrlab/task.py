"""What the user's function returns."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import torch
    from torch.amp.grad_scaler import GradScaler


@dataclass
class Task:
    """A model, and what to train it on. The engine moves the model and each batch to its device."""

    model: torch.nn.Module
    train: Iterable[Any]
    """A DataLoader, or anything else that gives batches."""
    loss: Callable[[Any, Any], torch.Tensor] | None = None
    """Takes the outputs and the targets. Not needed with `step`, or if `model(**batch)` has a `loss`."""
    validation: Iterable[Any] | None = None
    _: KW_ONLY
    step: Callable[[Any, Any], Any] | None = None
    """Takes the model and a batch. Returns the loss, alone or in a pair with the outputs or an accuracy."""
    autocast: torch.dtype | None = None
    """Runs each forward pass in mixed precision. `torch.float16` brings a GradScaler with it."""
    scaler: GradScaler | None = None
    """Each run scales its losses with a copy of this."""
