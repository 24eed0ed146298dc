"""A Keras 3 optimizer with its schedule."""

from typing import Any

import keras
import numpy as np
from design import ACCUMULATE, DESIGN_STEPS
from keras.optimizers import schedules

# section rate
RATES = np.zeros(DESIGN_STEPS)
WEIGHT_DECAY = 0.0
# end


# if schedule
@keras.saving.register_keras_serializable(package="schedule")
class Schedule(schedules.LearningRateSchedule):
    def __call__(self, step: Any) -> Any:
        # if accumulate
        step = step // ACCUMULATE  # Keras counts batches, and the design updates.
        # end
        step = keras.ops.minimum(step, DESIGN_STEPS - 1)
        # section value
        return keras.ops.take(RATES, step)
        # end

    def get_config(self) -> dict[str, Any]:
        return {}


# end
@keras.saving.register_keras_serializable(package="schedule")
# section class
class Optimizer(keras.optimizers.SGD):
    # end
    @classmethod
    def from_config(cls, config: dict[str, Any], custom_objects: object = None) -> Any:
        """A saved model gives the step and the state. The values are the design's."""
        return make_optimizer()

    # unless schedule
    def load_own_variables(self, store: Any) -> None:
        rate = float(self.learning_rate)
        super().load_own_variables(store)
        self.learning_rate: Any = rate

    # end
    # if spare_norms
    def _use_weight_decay(self, variable: Any) -> bool:
        # An attention layer's biases have two dimensions.
        return len(variable.shape) >= 2 and variable.name != "bias" and super()._use_weight_decay(variable)

    # end
    # if own_step
    def update_step(self, gradient: Any, variable: Any, learning_rate: Any) -> None:
        # if coupled
        # Keras' own weight_decay is decoupled, and the design's joins the gradient.
        if self._use_weight_decay(variable):
            gradient = keras.ops.add(gradient, WEIGHT_DECAY * variable)
        # end
        # if cautious
        # From 0, the weights become the step itself, with none of it lost to rounding.
        weights = keras.ops.copy(variable)
        self.assign(variable, keras.ops.zeros_like(weights))
        # end
        # unless velocity
        super().update_step(gradient, variable, learning_rate)
        # end
        # if cautious
        # Steps that go against the gradient are left out, and the rest lengthened (arXiv:2411.16085).
        descends = keras.ops.cast(keras.ops.sign(variable) * keras.ops.sign(gradient) < 0, variable.dtype)
        share = keras.ops.maximum(keras.ops.mean(descends), 1e-3)
        self.assign(variable, weights + variable * descends / share)
        # end
        # if velocity
        # Keras' own velocity takes in the rate, which gives other steps once the rate changes.
        velocity = self.momentums[self._get_variable_index(variable)]
        direction = keras.ops.add(gradient, self.momentum * velocity)
        self.assign(velocity, direction)
        # if nesterov
        direction = keras.ops.add(gradient, self.momentum * direction)
        # end
        self.assign_sub(variable, keras.ops.cast(learning_rate, variable.dtype) * direction)
        # end

    # end


def make_optimizer() -> keras.optimizers.Optimizer:
    # section optimizer
    return Optimizer(Schedule())
    # end
