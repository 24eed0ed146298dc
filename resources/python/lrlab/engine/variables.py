"""The variables that a step can reach: those of the model, the loss, the step function and what they name."""

import contextlib
import functools
import inspect
import sys
import sysconfig
from collections import deque
from collections.abc import MutableMapping
from typing import Any

import torch

from lrlab.engine.holders import Cell, Container, Contents
from lrlab.task import Task

Place = tuple[str, str]
"""A holder's path, and a name in it."""
Values = dict[Place, Any]
ABSENT = object()

_TABLES = ("_parameters", "_buffers", "_modules", "_forward_hooks", "_forward_pre_hooks", "_backward_hooks")
_MOST_ITEMS = 4096
"""A container that starts with more is data. This many leave room for a copy of each of a model's weights."""
_MOST_NESTED = 64
"""In a container with more, further containers are taken for batches."""
_CONTAINERS = list, tuple, dict, set, deque
_WITH_STATE = torch.optim.Optimizer, torch.optim.lr_scheduler.LRScheduler
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")


def _is_users(definition: object) -> bool:
    file = getattr(sys.modules.get(getattr(definition, "__module__", None) or ""), "__file__", None)
    return isinstance(file, str) and "-packages" not in file and not file.startswith(_STANDARD_LIBRARY)


class Variables:
    def __init__(self, task: Task) -> None:
        self._holders: dict[str, tuple[MutableMapping[Any, Any], list[str] | None]] = {}
        # The objects are kept, so that their ids are not used again.
        self._seen: dict[int, object] = {}
        self.reached: dict[str, Any] = {}
        """All that there was at first, by a path that is the same in every process."""
        for name, part in ("model", task.model), ("loss", task.loss), ("step", task.step):
            self._visit(name, part)
        self.first = self._read()

    def _add(self, path: str, holder: MutableMapping[Any, Any], names: list[str] | None = None) -> None:
        """With no `names`, all that it has now or gains."""
        self._holders[path] = holder, names
        for name in list(holder) if names is None else names:
            if name not in _TABLES:
                self._visit(f"{path}.{name}", holder.get(name))

    def _visit(self, path: str, part: Any) -> None:
        if id(part) in self._seen or isinstance(part, type) or inspect.ismodule(part):
            return
        self._seen[id(part)] = self.reached[path] = part
        if isinstance(part, torch.nn.Module):
            for table in _TABLES:
                self._add(f"{path}.{table}", vars(part)[table])
            self._add(path, vars(part))
            self._visit(f"{path}.forward", type(part).forward)
        elif isinstance(part, _CONTAINERS):
            self._visit_container(path, part)
        elif isinstance(part, functools.partial):
            self._visit_container(path, (part.func, *part.args, *part.keywords.values()))
        elif inspect.ismethod(part):
            self._visit_container(path, (part.__self__, part.__func__))
        elif inspect.isfunction(part):
            self._visit_function(path, part)
        elif (
            (_is_users(type(part)) or isinstance(part, _WITH_STATE))
            and hasattr(part, "__dict__")
            and not isinstance(part, torch.Tensor)
        ):
            self._add(path, vars(part))

    def _visit_container(self, path: str, container: Container | tuple[Any, ...]) -> None:
        if len(container) > _MOST_ITEMS:
            return
        if not isinstance(container, tuple):
            name = f"{path.rpartition('.')[2]}[]"
            self._holders[path] = Contents(name, container), None
        # A set's order differs from process to process.
        items = container.values() if isinstance(container, dict) else container
        for index, item in enumerate(() if isinstance(container, set) else items):
            if len(container) <= _MOST_NESTED or not isinstance(item, _CONTAINERS):
                self._visit(f"{path}.{index}", item)

    def _visit_function(self, path: str, function: Any) -> None:
        code = function.__code__
        # A decorator's wrapper takes the name of what it wraps.
        if hasattr(function, "__wrapped__"):
            self._visit(f"{path}.wrapped", function.__wrapped__)
        elif _is_users(function):
            self._add(path, function.__globals__, list(code.co_names))
            for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
                self._add(f"{path}.cell.{name}", Cell(name, cell), [name])

    def _read(self) -> Values:
        return {
            (path, name): holder.get(name, ABSENT)
            for path, (holder, names) in self._holders.items()
            for name in (holder if names is None else names)
            if name != "training"
        }

    def changed(self) -> Values:
        now = self._read()
        return {
            place: now.get(place, ABSENT)
            for place in now | self.first
            if now.get(place, ABSENT) is not self.first.get(place, ABSENT)
        }

    def assign(self, changed: Values) -> None:
        """All others go back to what they first were."""
        for (path, name), value in (
            {one: self.first.get(one, ABSENT) for one in self.changed()} | changed
        ).items():
            if path not in self._holders:
                continue
            if value is not ABSENT:
                self._holders[path][0][name] = value
            else:
                with contextlib.suppress(KeyError):
                    del self._holders[path][0][name]
