"""Trains your own PyTorch model under lrlab, and follows its designs in your own training loop."""

import importlib
from typing import TYPE_CHECKING

from lrlab.errors import InputError
from lrlab.task import Task

__all__ = ["InputError", "Schedule", "Task", "average", "load", "scheduler"]

if TYPE_CHECKING:
    from lrlab.scheduling import Schedule, average, load, scheduler
else:

    def __getattr__(name: str) -> object:
        # `python -m lrlab` must take standard output for itself before torch is imported.
        if name not in __all__:
            raise AttributeError(f"module 'lrlab' has no attribute {name!r}")
        return getattr(importlib.import_module("lrlab.scheduling"), name)
