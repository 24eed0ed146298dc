"""Arguments for Transformers' Trainer, and a subclass that follows the design."""

import warnings
from typing import Any

import torch
import transformers
from design import GROUPS, LENGTH
from for_torch import make_optimizer, make_scheduler

from lrlab.standalone.groups import build_optimizer
from lrlab.standalone.names import split_parameters
from lrlab.standalone.schedule import Schedule, innermost

# section arguments
ARGUMENTS: dict[str, Any] = {}
# end


# if two_points
class SaveAverage(transformers.TrainerCallback):
    """Trainer validates a schedule-free run at its average, and would save it at the other point."""

    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        if control.should_save or control.should_training_stop:
            kwargs["optimizer"].eval()

    def on_epoch_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        kwargs["optimizer"].eval()


# end
class ScheduledTrainer(transformers.Trainer):
    """Follows the design, stretched to the run's length, also when it resumes another's checkpoint."""

    optimizer: torch.optim.Optimizer | None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # if two_points
        self.add_callback(SaveAverage())
        # end
        # if resumes
        self.args.max_steps = ARGUMENTS["max_steps"]
        # end
        # unless keeps_settings
        for key in (
            "learning_rate",
            "warmup_steps",
            "weight_decay",
            "adam_beta1",
            "adam_beta2",
            "adam_epsilon",
        ):
            usual = getattr(transformers.TrainingArguments, key)
            if getattr(self.args, key) not in (usual, ARGUMENTS.get(key)):
                warnings.warn(
                    f"the design takes the place of the argument {key}; change it there", stacklevel=2
                )
            setattr(self.args, key, ARGUMENTS.get(key, usual))
        # end
        if self.is_deepspeed_enabled:
            config = self.accelerator.state.deepspeed_plugin.hf_ds_config.config
            for key in sorted(config.keys() & {"optimizer", "scheduler"}):
                warnings.warn(f"the design's {key} takes the place of the DeepSpeed config's", stacklevel=2)
                del config[key]
            config.setdefault("zero_force_ds_cpu_optimizer", False)
            config.setdefault("gradient_clipping", self.args.max_grad_norm)

    # if decay_all
    def get_decay_parameter_names(self, model: torch.nn.Module) -> list[str]:
        """The design decays every parameter. Trainer itself would spare biases and norms."""
        return [name for name, _ in model.named_parameters()]

    # if keeps_settings
    def group_as_before(self, optimizer: torch.optim.Optimizer, state: dict[str, Any]) -> None:
        """A checkpoint of Trainer's own has its biases and norms in a second group."""
        if state["param_groups"][-1]["params"] and not optimizer.param_groups[-1]["params"]:
            decayed = set(super().get_decay_parameter_names(self.model))
            named = [(name, one) for name, one in self.model.named_parameters() if one.requires_grad]
            for group, decays in zip(optimizer.param_groups, (True, False), strict=True):
                group["params"] = [one for name, one in named if (name in decayed) == decays]

    # end
    # end
    # unless trainers_optimizer
    def create_optimizer(self, model: torch.nn.Module | None = None) -> torch.optim.Optimizer:
        if self.optimizer is not None:
            return self.optimizer
        model = self.model if model is None else model
        # unless spare_norms
        self.optimizer = make_optimizer(model)
        # end
        # if spare_norms
        # Trainer's own choice of biases and norms, so that its checkpoints fit.
        decayed = set(self.get_decay_parameter_names(model))
        spared = {parameter for name, parameter in model.named_parameters() if name not in decayed}
        self.optimizer = build_optimizer(
            split_parameters(model, None, GROUPS), GROUPS, LENGTH, spared.__contains__
        )
        # end
        return self.optimizer

    # end
    def create_scheduler(self, num_training_steps: int, optimizer: object = None) -> Schedule:
        self.lr_scheduler = make_scheduler(innermost(optimizer or self.optimizer), num_training_steps)
        # if decay_all
        # if keeps_settings
        self.lr_scheduler.optimizer.register_load_state_dict_pre_hook(self.group_as_before)
        # end
        # end
        return self.lr_scheduler

    # if groups
    def _get_learning_rate(self) -> float:
        """What is logged: the rate of the group with the highest peak, and not of the first."""
        return float(
            max(self.lr_scheduler.optimizer.param_groups, key=lambda group: group["initial_lr"])["lr"]
        )

    # end
