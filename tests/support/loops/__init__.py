"""A training loop for each framework, as its users write it, on Rosenbrock's valley.

Each module has `train(job)`, which returns x and y at the end.
`python -m loops NAME JOB` runs one as a process.
"""

import importlib.util
import sys
from dataclasses import dataclass
from pathlib import Path

import torch

START = (-1.0, 1.5)


@dataclass
class Job:
    design: str
    """An export, or for the package a project."""
    folder: str
    until: int
    """The step to stop and save at."""
    resumes: bool = False
    total: int | None = None
    """The length to stretch the design to."""
    accumulate: int = 1
    overflows_at: int | None = None
    """The batch, counted from 0, whose gradient is not finite."""
    wrapped: bool = False
    variant: str = ""

    def module(self):
        spec = importlib.util.spec_from_file_location("schedule", self.design)
        sys.modules["schedule"] = module = importlib.util.module_from_spec(spec)
        # From its text, since a file that is rewritten within a second may have stale byte code.
        exec(compile(Path(self.design).read_text(), self.design, "exec"), vars(module))
        return module

    def scaler(self):
        return torch.amp.GradScaler("cpu", init_scale=1.0, backoff_factor=0.5)


class Valley(torch.nn.Module):
    def __init__(self, job, dtype=torch.float64):
        super().__init__()
        # A GradScaler takes no doubles.
        dtype = dtype if job.overflows_at is None else torch.float32
        self.x, self.y = (torch.nn.Parameter(torch.tensor([value], dtype=dtype)) for value in START)
        self.overflows_in = job.overflows_at

    def forward(self, row=None):
        loss = ((1 - self.x) ** 2 + 100 * (self.y - self.x**2) ** 2).sum()
        if self.overflows_in is None:
            return loss
        self.overflows_in -= 1
        return loss * (torch.inf if self.overflows_in == -1 else 1)

    def place(self):
        return [self.x.item(), self.y.item()]


def wrapped(model, job):
    return torch.compile(torch.nn.DataParallel(model), backend="eager") if job.wrapped else model


def rows(count):
    return torch.utils.data.DataLoader(torch.zeros(count, 1))
