"""The scheduler of a design in which only the rate changes, for an optimizer that the export makes."""

import torch
from design import DESIGN_STEPS, PEAK, lr_at
from torch.optim.lr_scheduler import LambdaLR


def make_scheduler(optimizer: torch.optim.Optimizer, total_steps: int | None = None) -> LambdaLR:
    """The design, stretched to `total_steps` updates if given. Past the end its last rate holds."""
    total = total_steps or DESIGN_STEPS
    return LambdaLR(optimizer, lambda step: lr_at(min(step, total - 1), total) / PEAK)
