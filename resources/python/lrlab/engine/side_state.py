"""What a step may change besides trained parameters and saved buffers: a teacher's weights, a counter.

Most of it never changes, and may be too large to copy for each run. So it is watched, and what is seen to
change is each run's own from then on.
"""

import contextlib
import inspect
from collections.abc import Callable, Iterator, MutableMapping
from types import CellType, NoneType
from typing import Any

import torch

from lrlab.engine.tensor_files import Tensors
from lrlab.standalone.names import plain_name
from lrlab.task import Task

OUTSIDE = "outside."
"""Starts the name of a tensor that is not in the model's `state_dict`."""
SAMPLED_VALUES = 4096
_NUMBERS = (bool, int, float)

Variables = dict[tuple[str, str], Any]


class _Cell(MutableMapping[str, Any]):
    """A variable of a closure, as a mapping of its one name."""

    def __init__(self, name: str, cell: CellType) -> None:
        self._name, self._cell = name, cell

    def __getitem__(self, key: str) -> Any:
        return self._cell.cell_contents

    def __setitem__(self, key: str, value: Any) -> None:
        self._cell.cell_contents = value

    def __delitem__(self, key: str) -> None:
        del self._cell.cell_contents

    def __iter__(self) -> Iterator[str]:
        return iter([self._name])

    def __len__(self) -> int:
        return 1


def mark_of(tensor: torch.Tensor) -> str:
    """Changes with its values, also those written through `.data`."""
    flat = tensor.detach().flatten()
    return f"{list(tensor.shape)} {flat[:: 1 + len(flat) // SAMPLED_VALUES].cpu().double().sum().item()!r}"


def _stamp_of(tensor: torch.Tensor) -> tuple[str, int]:
    return mark_of(tensor), 0 if tensor.is_inference() else tensor._version


class _Search:
    """Finds the variables of the model, the loss and the step function, and of the modules that those use."""

    def __init__(self, task: Task) -> None:
        self.holders: dict[str, tuple[MutableMapping[str, Any], list[str]]] = {}
        self._seen: set[int] = set()
        for name, part in ("model", task.model), ("loss", task.loss), ("step", task.step):
            self._visit(name, part)

    def _add(self, name: str, holder: MutableMapping[str, Any], keys: list[str]) -> None:
        kinds = (*_NUMBERS, NoneType, torch.Tensor)
        self.holders[name] = (
            holder,
            [key for key in keys if isinstance(holder[key], kinds) and key != "training"],
        )
        for key in keys:
            if isinstance(holder[key], torch.nn.Module):
                self._visit(f"{name}.{key}", holder[key])

    def _visit(self, name: str, part: object) -> None:
        if part is None or id(part) in self._seen:
            return
        self._seen.add(id(part))
        if isinstance(part, torch.nn.Module):
            self._add(name, vars(part), list(vars(part)))
            for kind in "_parameters", "_buffers":
                self._add(f"{name}.{kind}", vars(part)[kind], list(vars(part)[kind]))
            for key, child in part.named_children():
                self._visit(f"{name}.{key}", child)
        elif inspect.ismethod(part):
            self._visit(f"{name}.self", part.__self__)
        elif inspect.isfunction(part):
            self._add(
                name, part.__globals__, [key for key in part.__code__.co_names if key in part.__globals__]
            )
            for key, cell in zip(part.__code__.co_freevars, part.__closure__ or (), strict=True):
                # One that has not been assigned yet.
                with contextlib.suppress(ValueError):
                    self._add(f"{name}.{key}", _Cell(key, cell), [key])
        elif hasattr(part, "__dict__"):
            self._add(name, vars(part), list(vars(part)))


def _tensors_of(task: Task, variables: Variables) -> Tensors:
    saved = {
        id(one): plain_name(task.model, key)
        for key, one in reversed(task.model.state_dict(keep_vars=True).items())
    }
    found = {
        id(one): (saved.get(id(one), f"{OUTSIDE}{holder}.{key}"), one)
        for (holder, key), one in reversed(variables.items())
        if isinstance(one, torch.Tensor)
        and one.layout == torch.strided
        and not (one.is_meta or one.is_quantized or one.is_complex())
    }
    return dict(found.values())


def side_tensors(task: Task) -> Tensors:
    """With the trained ones too."""
    holders = _Search(task).holders
    return _tensors_of(
        task, {(name, key): holder[key] for name, (holder, keys) in holders.items() for key in keys}
    )


class SideState:
    def __init__(self, task: Task, tracked: Tensors, budget: int, anew: Callable[[], Task]) -> None:
        """`anew` makes the task again, for first values that were too large to keep."""
        self._holders, self._anew = _Search(task).holders, anew
        known = {id(one) for one in tracked.values()}
        self.first = {key: one for key, one in self._all_variables().items() if id(one) not in known}
        self.tensors = _tensors_of(task, self.first)
        self._stamps = {name: _stamp_of(one) for name, one in self.tensors.items()}
        fits = sum(one.nbytes for one in self.tensors.values()) <= budget
        self._originals = {
            name: one.detach().to("cpu", copy=True) for name, one in self.tensors.items() if fits
        }

    def _all_variables(self) -> Variables:
        return {(name, key): holder[key] for name, (holder, keys) in self._holders.items() for key in keys}

    def variables(self) -> Variables:
        """Those that are not as they first were."""
        now = ((name, key, self._holders[name][0].get(key)) for name, key in self.first)
        return {(name, key): one for name, key, one in now if one is not self.first[name, key]}

    def set_variables(self, changed: Variables) -> None:
        for (name, key), value in ({key: self.first[key] for key in self.variables()} | changed).items():
            self._holders[name][0][key] = value

    def stored(self, changed: Variables) -> list[list[Any]]:
        """The numbers, for a checkpoint; but none that may be the size of a cache that it cannot hold."""
        unsure = {
            name.removesuffix("._buffers") for (name, _), one in changed.items() if type(one) not in _NUMBERS
        }
        return [
            [name, key, one]
            for (name, key), one in changed.items()
            if type(one) in _NUMBERS and name not in unsure
        ]

    def restored(self, stored: list[list[Any]]) -> Variables:
        return {(name, key): one for name, key, one in stored if (name, key) in self.first}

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
            changed = self.variables()
            fresh = side_tensors(self._anew())
            self.set_variables(changed)
            self._originals |= {name: fresh[name].detach().to("cpu", copy=True) for name in found}
        for name in found:
            del self._stamps[name]
        return {name: self._originals[name] for name in self.tensors if name not in self._stamps}
