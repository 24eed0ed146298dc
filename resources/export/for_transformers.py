"""Arguments for Transformers' Trainer, and a subclass for what they cannot say."""

from typing import Any

import torch
import transformers
from torch_groups import make_optimizer
from torch_schedule import make_scheduler

# section arguments
ARGUMENTS: dict[str, Any] = {}
# end


# if subclass
class ScheduledTrainer(transformers.Trainer):
    # if decay_all
    def get_decay_parameter_names(self, model: torch.nn.Module) -> list[str]:
        """The design decays every parameter. Trainer itself would spare biases and norms."""
        return [name for name, _ in model.named_parameters()]

    # end
    # unless decay_all
    def create_optimizer(self, model: torch.nn.Module | None = None) -> torch.optim.Optimizer:
        # unless own_optimizer
        self.optimizer = make_optimizer(self.model if model is None else model)
        # end
        # if own_optimizer
        # Trainer's own AdamW, which spares biases and norms the decay.
        super().create_optimizer(*([] if model is None else [model]))
        # end
        self.lr_scheduler = make_scheduler(self.optimizer)
        return self.optimizer

    # end


# end
