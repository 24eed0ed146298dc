"""Trains your own PyTorch model under lrlab, and follows its designs in your own training loop."""

from lrlab.errors import InputError
from lrlab.task import Task

__all__ = ["InputError", "Task"]
