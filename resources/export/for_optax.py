"""An optax optimizer with its schedules."""

import fnmatch
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from design import DESIGN_STEPS, LENGTH

from lrlab.standalone.curves import Curve


# if holding
def holding(schedule: optax.Schedule) -> optax.Schedule:
    """Keeps the last step's value past the end."""
    return lambda step: schedule(jnp.minimum(step, DESIGN_STEPS - 1))


# end
# if stairs
def stepwise(schedule: optax.Schedule, every: int, stride: int) -> optax.Schedule:
    """Moves `stride` steps along the schedule once in `every` steps."""
    return lambda step: schedule(step // every * stride)


# end
# if table
def tabulated(curve: Curve, every: int = 1, scale: float = 1) -> optax.Schedule:
    """Works the curve out once, in double precision, so that compiled code only looks it up."""
    values = (scale * curve(step, LENGTH) for step in range(0, DESIGN_STEPS, every))
    table = np.fromiter(values, float)
    return lambda step: jnp.asarray(table)[jnp.minimum(step // every, len(table) - 1)]


# end
# if gated
def gated(optimizer: optax.GradientTransformation, first: int, every: int) -> optax.GradientTransformation:
    """Updates at step `first`, then once in `every` steps. In between, the optimizer's state rests."""
    masked = optax.conditionally_mask(optimizer, lambda step: (step >= first) & ((step - first) % every == 0))

    def is_clock(state: Any) -> bool:
        return type(state).__name__ in ("ScaleByScheduleState", "WrappedScheduleState")

    def update(updates: Any, state: Any, params: Any = None) -> Any:
        # From the run's step, since a checkpoint may have counted from another `first`.
        count = jnp.maximum(state.step - first, 0) // every
        state = jax.tree.map(
            lambda one: one._replace(count=count) if is_clock(one) else one, state, is_leaf=is_clock
        )
        return masked.update(updates, state, params)

    return optax.GradientTransformation(masked.init, update)


def at_updates(schedule: optax.Schedule, first: int, every: int) -> optax.Schedule:
    """The schedule for a gated optimizer, which counts only its own updates."""
    return lambda count: schedule(first + count * every)


# end
# if injected
def injected(factory: Callable[..., Any], **values: Any) -> optax.GradientTransformation:
    """Schedules more than the rate. optax keeps constants in its state, which a checkpoint replaces."""
    # By default the values take the parameters' type, and bfloat16 rounds 0.999 to 1.
    static = values.keys() & {"mask", "max_precondition_dim"}
    optimizer = optax.inject_hyperparams(factory, static_args=static, hyperparam_dtype=float)(**values)

    def update(updates: Any, state: Any, params: Any = None) -> Any:
        constants = {
            key: one for key, one in values.items() if key in state.hyperparams and not callable(one)
        }
        return optimizer.update(updates, state._replace(hyperparams=state.hyperparams | constants), params)

    return optax.GradientTransformation(optimizer.init, update)


# end
# if spare_norms
def matrices(params: Any) -> Any:
    """What is decayed: not biases and norms."""
    return jax.tree.map(lambda parameter: parameter.ndim >= 2, params)


# end
# section schedules
PATTERNS: dict[str, list[str]] = {}
# end


# if groups
def group_names(params: Any) -> Any:
    """Each parameter goes to the first group with a pattern that fits its path, such as "fc1.kernel"."""
    leaves, structure = jax.tree.flatten_with_path(params)
    paths = [jax.tree_util.keystr(path, simple=True, separator=".") for path, _ in leaves]
    owners: dict[str, str] = {}
    for name, patterns in PATTERNS.items():
        for pattern in patterns:
            fitting = [path for path in paths if fnmatch.fnmatchcase(path, pattern)]
            if not fitting:
                raise ValueError(f"{pattern!r} of group {name!r} fits no parameter")
            owners = dict.fromkeys(fitting, name) | owners
        if name not in owners.values():
            raise ValueError(f"group {name!r} gets no parameter")
    if left := [path for path in paths if path not in owners]:
        raise ValueError(f"these parameters are in no group: {', '.join(left)}")
    return jax.tree.unflatten(structure, [owners[path] for path in paths])


# end
def make_optimizer() -> optax.GradientTransformation:
    # section optimizer
    return optax.sgd(1.0)
    # end
