"""What a step may change besides trained parameters and saved buffers: a teacher's weights, a counter.

Most of it never changes, and may be too large to copy for each run. So it is watched, and what is seen to
change is each run's own from then on.
"""

import sys
from collections.abc import Callable
from typing import Any

import torch

from lrlab.engine.stored_variables import is_plain_tensor
from lrlab.engine.tensor_files import Tensors
from lrlab.engine.variables import Values, Variables
from lrlab.standalone.names import plain_name
from lrlab.task import Task

OUTSIDE = "outside."
"""Starts the name of a tensor that is not in the model's `state_dict`."""
SAMPLED_VALUES = 4096


def mark_of(tensor: torch.Tensor) -> str:
    """Changes with its values, also those written through `.data`."""
    flat = tensor.detach().flatten()
    return f"{list(tensor.shape)} {flat[:: 1 + len(flat) // SAMPLED_VALUES].cpu().double().sum().item()!r}"


def _stamp_of(tensor: torch.Tensor) -> tuple[str, int]:
    return mark_of(tensor), 0 if tensor.is_inference() else tensor._version


def _as_tensor(value: Any) -> Any:
    """A NumPy array of numbers as a tensor on the same memory, and all else as it is."""
    numpy = sys.modules.get("numpy")
    is_array = numpy is not None and type(value) is numpy.ndarray and value.flags.carray
    return (
        torch.from_numpy(value)
        if is_array and value.dtype.isnative and value.dtype.char in "?bBhilefd"
        else value
    )


def side_tensors(task: Task, variables: Variables | None = None) -> Tensors:
    """With the trained ones too."""
    saved = {
        id(one): plain_name(task.model, key)
        for key, one in reversed(task.model.state_dict(keep_vars=True).items())
    }
    return {
        saved.get(id(one), OUTSIDE + path): one
        for path, value in (variables or Variables(task)).reached.items()
        if is_plain_tensor(one := _as_tensor(value))
    }


class SideState:
    def __init__(self, task: Task, tracked: Tensors, budget: int, anew: Callable[[], Task]) -> None:
        """`anew` makes the task again, for first values that were too large to keep."""
        self.variables, self._anew = Variables(task), anew
        self._tracked = {id(one) for one in tracked.values()}
        self.tensors = {
            name: one
            for name, one in side_tensors(task, self.variables).items()
            if id(one) not in self._tracked
        }
        self._stamps = {name: _stamp_of(one) for name, one in self.tensors.items()}
        fits = sum(one.nbytes for one in self.tensors.values()) <= budget
        self._originals = {
            name: one.detach().to("cpu", copy=True) for name, one in self.tensors.items() if fits
        }

    def changed_variables(self) -> Values:
        """But for the model's own buffers, which are among its weights even where a layer replaces them."""
        first = self.variables.first
        return {
            place: one
            for place, one in self.variables.changed().items()
            if id(first.get(place)) not in self._tracked
        }

    def is_first(self, name: str, values: torch.Tensor) -> bool:
        return name in self._stamps and mark_of(values.to(self.tensors[name].dtype)) == self._stamps[name][0]

    def stop_watching(self, name: str) -> None:
        """For one that a run is about to be given other values of."""
        if self._stamps.pop(name, None) and name not in self._originals:
            self._originals[name] = self.tensors[name].detach().to("cpu", copy=True)

    def changing(self) -> Tensors:
        """The first values of all that have been seen to change, now or before."""
        found = [name for name, stamp in self._stamps.items() if _stamp_of(self.tensors[name]) != stamp]
        if any(name not in self._originals for name in found):
            changed = self.variables.changed()
            fresh = side_tensors(self._anew())
            self.variables.assign(changed)
            self._originals |= {name: fresh[name].detach().to("cpu", copy=True) for name in found}
        for name in found:
            del self._stamps[name]
        return {name: self._originals[name] for name in self.tensors if name not in self._stamps}
