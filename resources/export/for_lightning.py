"""What hands the torch code to Lightning."""

from typing import Any

import torch
from for_torch import make_optimizer, make_scheduler

# section arguments
TRAINER_ARGUMENTS: dict[str, Any] = {}
# end


def scheduled(optimizer: torch.optim.Optimizer, total_steps: int | None = None) -> dict[str, Any]:
    """What `configure_optimizers` is to return, with an optimizer of your own."""
    scheduler = make_scheduler(optimizer, total_steps)
    # section configuration
    return {"optimizer": optimizer, "lr_scheduler": {"scheduler": scheduler, "interval": "step"}}
    # end


def configure_optimizers(model: torch.nn.Module, total_steps: int | None = None) -> dict[str, Any]:
    return scheduled(make_optimizer(model), total_steps)
