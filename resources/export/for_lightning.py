"""What hands the torch code to Lightning."""

from typing import Any

import lightning
import torch
from for_torch import make_optimizer, make_scheduler


# if two_points
class UseAverage(lightning.Callback):
    """Validates and saves a schedule-free run at its average."""

    def move(self, trainer: Any, to_average: bool) -> None:
        for optimizer in trainer.optimizers:
            optimizer.move_model(to_average)

    def on_train_batch_start(self, trainer: Any, *_: Any, **__: Any) -> None:
        self.move(trainer, False)

    def on_validation_start(self, trainer: Any, *_: Any, **__: Any) -> None:
        self.move(trainer, True)

    on_train_epoch_end = on_save_checkpoint = on_validation_start


# end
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
