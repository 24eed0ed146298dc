"""What every export that runs on torch offers."""

import torch
from design import DESIGN_EPOCHS, DESIGN_STEPS, EMA_DECAY, EPOCH_STEPS, GROUPS, LENGTH

from lrlab.standalone.curves import Length
from lrlab.standalone.groups import build_optimizer
from lrlab.standalone.names import split_parameters
from lrlab.standalone.schedule import Schedule, innermost
from lrlab.standalone.weight_average import average_weights


# unless trainers_optimizer
def make_optimizer(model: torch.nn.Module, loss: torch.nn.Module | None = None) -> torch.optim.Optimizer:
    """With a parameter group for each entry of GROUPS. `loss` is for a loss module with parameters."""
    return build_optimizer(split_parameters(model, loss, GROUPS), GROUPS, LENGTH)


# end
# if ema
def make_average(model: torch.nn.Module, optimizer: torch.optim.Optimizer) -> torch.nn.Module:
    """The model with the design's average of its weights, which follows the optimizer from now on."""
    return average_weights(model, innermost(optimizer), EMA_DECAY)


# end
# if per_epoch
class EpochSchedule(Schedule):
    """Call `step()` after each epoch."""

    def position(self) -> tuple[int, Length]:
        epochs = self.length.steps
        return min(self.last_epoch, epochs - 1) * DESIGN_EPOCHS // epochs * EPOCH_STEPS, LENGTH


# end
def make_scheduler(optimizer: torch.optim.Optimizer, total_steps: int | None = None) -> Schedule:
    # unless per_epoch
    """Drives the optimizer through the design, stretched to `total_steps` updates if given."""
    return Schedule(optimizer, GROUPS, LENGTH if total_steps is None else Length(total_steps, DESIGN_STEPS))
    # end
    # if per_epoch
    """Drives the optimizer through the design, stretched to `total_steps` epochs if given."""
    epochs = DESIGN_EPOCHS if total_steps is None else total_steps
    return EpochSchedule(optimizer, GROUPS, Length(epochs, epochs))
    # end
