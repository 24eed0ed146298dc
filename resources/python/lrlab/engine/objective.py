"""From a batch to its loss, its accuracy and what else the step measures."""

import contextlib
import math
from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

import torch

from lrlab.engine.nested import copied
from lrlab.errors import InputError
from lrlab.task import Task

TARGET_KEYS = ("labels", "label", "targets", "target", "y")


class Outcome(NamedTuple):
    loss: torch.Tensor
    outputs: Any
    """Or the accuracy itself."""
    targets: Any
    measures: dict[str, float]
    """The single numbers that the step gave by name, beside its loss."""

    def accuracy(self) -> float:
        """NaN unless it was given, or there is a row of scores and a class for each example."""
        scores, classes = _scores(self.outputs), self.targets
        if isinstance(scores, int | float) or (isinstance(scores, torch.Tensor) and scores.ndim == 0):
            return float(scores)
        if not isinstance(scores, torch.Tensor) or not isinstance(classes, torch.Tensor):
            return math.nan
        if scores.ndim != 2 or scores.shape[1] < 2 or classes.shape != scores.shape[:1]:
            return math.nan
        if classes.is_floating_point():
            return math.nan
        return int((scores.argmax(1) == classes).sum()) / len(classes)


def _part(whole: Any, name: str) -> Any:
    return whole.get(name) if isinstance(whole, Mapping) else getattr(whole, name, None)


def _measures(result: Any) -> dict[str, float]:
    named = result if isinstance(result, Mapping) else {}
    return {
        name: float(value.detach() if isinstance(value, torch.Tensor) else value)
        for name, value in named.items()
        # The metrics file has columns of these names already.
        if isinstance(name, str) and name not in ("loss", "step", "")
        if isinstance(value, Real) or (isinstance(value, torch.Tensor) and value.ndim == 0)
    }


def _scores(outputs: Any) -> Any:
    return outputs if (logits := _part(outputs, "logits")) is None else logits


def _target_key(batch: Mapping[str, Any]) -> str | None:
    return next((key for key in TARGET_KEYS if key in batch), None)


def _targets(batch: Any) -> Any:
    if isinstance(batch, Mapping):
        return batch.get(_target_key(batch))
    return batch[-1] if isinstance(batch, list | tuple) and len(batch) > 1 else None


def _usual_step(task: Task, batch: Any) -> Any:
    advice = "or give lrlab.Task a step function"
    if isinstance(batch, Mapping) and task.loss is None:
        outputs = task.model(**batch)
        if _part(outputs, "loss") is None:
            raise InputError("model", f"model(**batch) returns no loss; return a loss from task(), {advice}")
        return outputs
    if task.loss is None:
        raise InputError("model", f"the batches are not dicts, so task() must return a loss, {advice}")
    if (targets := _targets(batch)) is None:
        expected = f"(inputs, targets) or a dict with one of {', '.join(TARGET_KEYS)}"
        raise InputError("model", f"a batch has no targets for the loss; make it {expected}, {advice}")
    if isinstance(batch, Mapping):
        outputs = task.model(**{key: value for key, value in batch.items() if key != _target_key(batch)})
    else:
        outputs = task.model(*batch[:-1])
    return task.loss(_scores(outputs), targets), outputs


def evaluate(task: Task, batch: Any, device: torch.device) -> Outcome:
    batch = copied(batch, device)
    # Before the step, which may take them out of the batch.
    targets = _targets(batch)
    with torch.autocast(device.type, task.autocast) if task.autocast else contextlib.nullcontext():
        result = task.step(task.model, batch) if task.step else _usual_step(task, batch)
    if (loss := _part(result, "loss")) is not None:
        outputs = result if (accuracy := _part(result, "accuracy")) is None else accuracy
    else:
        loss, outputs = result if isinstance(result, tuple) and len(result) == 2 else (result, None)
    source = "the step function" if task.step else "the loss"
    if not isinstance(loss, torch.Tensor):
        raise InputError("model", f"{source} must give a tensor with one number, got {type(loss).__name__}")
    if loss.numel() != 1:
        raise InputError("model", f"{source} must give one number, got the shape {list(loss.shape)}")
    return Outcome(loss.reshape(()), outputs, targets, _measures(result))
