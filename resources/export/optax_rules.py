"""The update rules that optax lacks, or has in another form."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import optax

State = dict[str, Any]


def first_state(params: Any, *slots: str) -> State:
    return {"count": jnp.zeros([], jnp.int32)} | {
        slot: jax.tree.map(jnp.zeros_like, params) for slot in slots
    }


def blended(means: Any, values: Any, keep: Any, power: int = 1) -> Any:
    return jax.tree.map(lambda mean, value: keep * mean + (1 - keep) * value**power, means, values)


def decays_of(params: Any, weight_decay: Any, mask: Callable[[Any], Any] | None) -> Any:
    return jax.tree.map(
        lambda decays: weight_decay * decays, mask(params) if mask else jax.tree.map(lambda _: True, params)
    )


def total_of(values: Any) -> Any:
    return sum(jnp.sum(one) for one in jax.tree.leaves(values))


# if cautious
def cautious(direction: optax.GradientTransformation) -> optax.GradientTransformation:
    """Leaves out the steps that go against the gradient, and lengthens the rest (arXiv:2411.16085)."""

    def masked(step: Any, gradient: Any) -> Any:
        descends = jnp.sign(step) * jnp.sign(gradient) > 0
        return step * descends / jnp.maximum(descends.mean(dtype=step.dtype), 1e-3)

    def update(gradients: Any, state: Any, params: Any = None) -> Any:
        steps, state = direction.update(gradients, state, params)
        return jax.tree.map(masked, steps, gradients), state

    return optax.GradientTransformation(direction.init, update)


# end
# if ademamix
def ademamix(
    b1: Any, b2: Any, eps: Any, alpha: Any, beta3: Any, t_alpha_beta3: Any
) -> optax.GradientTransformation:
    """The direction of AdamW with a second, slow momentum (arXiv:2409.03137)."""

    def update(gradients: Any, state: State, params: Any = None) -> Any:
        count = state["count"] + 1
        share = jnp.minimum(1, count / jnp.maximum(1, t_alpha_beta3))
        rising = jnp.exp(1 / ((1 - share) / jnp.log(b1) + share / jnp.log(beta3)))
        mean, square = blended(state["mean"], gradients, b1), blended(state["square"], gradients, b2, 2)
        slow = blended(state["slow"], gradients, jnp.where(share < 1, jnp.minimum(rising, beta3), beta3))

        def step(m: Any, n: Any, v: Any) -> Any:
            return (m / (1 - b1**count) + share * alpha * n) / (jnp.sqrt(v / (1 - b2**count)) + eps)

        return jax.tree.map(step, mean, slow, square), {
            "count": count,
            "mean": mean,
            "slow": slow,
            "square": square,
        }

    return optax.GradientTransformation(lambda params: first_state(params, "mean", "slow", "square"), update)


# end
# if lamb
def lamb(
    learning_rate: Any,
    b1: Any,
    b2: Any,
    eps: Any,
    max_grad_norm: Any,
    trust_clip: bool,
    always_adapt: bool,
    weight_decay: Any,
    mask: Any = None,
) -> optax.GradientTransformation:
    """Adam, with each parameter's step scaled to its size (arXiv:1904.00962). It clips as timm's does."""

    def update(gradients: Any, state: State, params: Any = None) -> Any:
        count, norm = state["count"] + 1, jnp.sqrt(total_of(jax.tree.map(jnp.square, gradients)))
        share = jnp.where((max_grad_norm > 0) & (norm > max_grad_norm), max_grad_norm / norm, 1)
        gradients = jax.tree.map(lambda one: one * share, gradients)
        mean, square = blended(state["mean"], gradients, b1), blended(state["square"], gradients, b2, 2)

        def step(w: Any, m: Any, v: Any, decay: Any) -> Any:
            along = m / (1 - b1**count) / (jnp.sqrt(v / (1 - b2**count)) + eps) + decay * w
            size, length = jnp.sum(w**2), jnp.sum(along**2)
            ratio = jnp.where(
                ((decay > 0) | always_adapt) & (size > 0) & (length > 0), jnp.sqrt(size / length), 1
            )
            return -learning_rate * along * (jnp.minimum(ratio, 1) if trust_clip else ratio)

        steps = jax.tree.map(step, params, mean, square, decays_of(params, weight_decay, mask))
        return steps, {"count": count, "mean": mean, "square": square}

    return optax.GradientTransformation(lambda params: first_state(params, "mean", "square"), update)


# end
# if adafactor
def adafactor(
    learning_rate: Any,
    b1: Any,
    scale_parameter: bool,
    relative_step: bool,
    warmup_init: bool,
    clip_threshold: Any,
    decay_rate: Any,
    eps: Any,
    eps_scale: Any,
    weight_decay: Any,
    mask: Any = None,
) -> optax.GradientTransformation:
    """Keeps a mean square for each row and column of a matrix (arXiv:1804.04235), as Transformers' does."""

    def along(axis: int, values: Any) -> Any:
        return jax.tree.map(lambda one: one.mean(axis, keepdims=True) if one.ndim > 1 else one, values)

    def init(params: Any) -> State:
        state = first_state(params, "mean")
        return state | {"rows": along(-1, state["mean"]), "columns": along(-2, state["mean"])}

    def update(gradients: Any, state: State, params: Any = None) -> Any:
        count = state["count"] + 1
        keep, squares = 1 - (1.0 * count) ** decay_rate, jax.tree.map(lambda one: one**2 + eps, gradients)
        rows, columns = (
            blended(state["rows"], along(-1, squares), keep),
            blended(state["columns"], along(-2, squares), keep),
        )
        rate = (
            jnp.minimum(1e-6 * count if warmup_init else 1e-2, count**-0.5)
            if relative_step
            else learning_rate
        )
        rates = jax.tree.map(
            lambda w: rate * (jnp.maximum(eps_scale, jnp.sqrt(jnp.mean(w**2))) if scale_parameter else 1),
            params,
        )

        def step(g: Any, row: Any, column: Any, own_rate: Any) -> Any:
            u = g / jnp.sqrt(column) / (jnp.sqrt(row / row.mean(-2, keepdims=True)) if g.ndim > 1 else 1)
            return own_rate * u / jnp.maximum(1, jnp.sqrt(jnp.mean(u**2)) / clip_threshold)

        moves = blended(state["mean"], jax.tree.map(step, gradients, rows, columns, rates), b1)
        mean = jax.tree.map(lambda new, old: jnp.where(b1 > 0, new, old), moves, state["mean"])
        decays = decays_of(params, weight_decay, mask)
        steps = jax.tree.map(
            lambda w, move, own, decay: -move - own * decay * w, params, moves, rates, decays
        )
        return steps, {"count": count, "mean": mean, "rows": rows, "columns": columns}

    return optax.GradientTransformation(init, update)


# end
# if prodigy
def prodigy(
    learning_rate: Any,
    b1: Any,
    b2: Any,
    eps: Any,
    d0: Any,
    d_coef: Any,
    use_bias_correction: bool,
    safeguard_warmup: bool,
    weight_decay: Any,
    mask: Any = None,
    growth_rate: Any = jnp.inf,
    beta3: Any = None,
) -> optax.GradientTransformation:
    """Adam that estimates its own rate, the state's `d` (arXiv:2306.06101), as `prodigyopt` does."""

    def init(params: Any) -> State:
        numbers = {"d": jnp.zeros([]) + d0, "largest": jnp.zeros([]) + d0, "progress": jnp.zeros([])}
        return (
            first_state(params, "mean", "square", "sum") | numbers | {"start": jax.tree.map(jnp.copy, params)}
        )

    def update(gradients: Any, state: State, params: Any = None) -> Any:
        count, d, keep = state["count"] + 1, state["d"], b2**0.5 if beta3 is None else beta3
        rate = learning_rate * (jnp.sqrt(1 - b2**count) / (1 - b1**count) if use_bias_correction else 1)
        gained = total_of(
            jax.tree.map(lambda g, first, w: g * (first - w), gradients, state["start"], params)
        )
        progress, share = (
            keep * state["progress"] + d / d0 * d * rate * gained,
            1 if safeguard_warmup else rate,
        )
        sums = jax.tree.map(lambda s, g: keep * s + d / d0 * d * share * g, state["sum"], gradients)
        spread = total_of(jax.tree.map(jnp.abs, sums))
        largest = jnp.maximum(state["largest"], jnp.where(spread > 0, d_coef * progress / spread, 0))
        now = jnp.where(d == d0, largest, jnp.minimum(largest, d * growth_rate))
        scaled = jax.tree.map(lambda g: d * g, gradients)
        mean, square = (
            blended(state["mean"], scaled, jnp.where(b1 > 0, b1, 1)),
            blended(state["square"], scaled, b2, 2),
        )

        def step(w: Any, g: Any, m: Any, v: Any, decay: Any) -> Any:
            return -rate * d * (jnp.where(b1 > 0, m, now * g) / (jnp.sqrt(v) + now * eps) + decay * w)

        steps = jax.tree.map(step, params, gradients, mean, square, decays_of(params, weight_decay, mask))
        new = {
            "count": count,
            "d": now,
            "largest": largest,
            "progress": progress,
            "sum": sums,
            "mean": mean,
            "square": square,
        }
        # A step at rate 0 tells it nothing of the distance.
        return steps, jax.tree.map(
            lambda one, old: jnp.where(learning_rate > 0, one, old), state | new, state
        )

    return optax.GradientTransformation(init, update)


# end
# if schedule_free
def schedule_free(
    learning_rate: Any,
    b1: Any,
    warmup_steps: Any,
    r: Any,
    weight_lr_power: Any,
    weight_decay: Any,
    mask: Any = None,
    b2: Any = None,
    eps: Any = None,
) -> optax.GradientTransformation:
    """Takes gradients between its own steps and their average (arXiv:2405.15682). With no `b2` it is SGD."""

    def init(params: Any) -> State:
        points = {slot: jax.tree.map(jnp.copy, params) for slot in ("fast", "average")}
        numbers = {"highest": jnp.zeros([]), "total": jnp.zeros([])}
        return first_state(params, *([] if b2 is None else ["square"])) | points | numbers

    def update(gradients: Any, state: State, params: Any = None) -> Any:
        count = state["count"] + 1
        rate = learning_rate * jnp.minimum(1, count / jnp.maximum(1, warmup_steps))
        highest = jnp.maximum(state["highest"], rate)
        weight = (1.0 * count) ** r * highest**weight_lr_power
        state = state | {"count": count, "highest": highest, "total": state["total"] + weight}
        if b2 is not None:
            state["square"] = blended(state["square"], gradients, b2, 2)
            gradients = jax.tree.map(
                lambda g, v: g / (jnp.sqrt(v / (1 - b2**count)) + eps), gradients, state["square"]
            )
        decays = decays_of(params, weight_decay, mask)
        state["fast"] = jax.tree.map(
            lambda z, g, w, decay: z - rate * (g + decay * w), state["fast"], gradients, params, decays
        )
        state["average"] = blended(
            state["average"], state["fast"], jnp.where(weight > 0, 1 - weight / state["total"], 1)
        )
        return jax.tree.map(jnp.subtract, blended(state["average"], state["fast"], b1), params), state

    return optax.GradientTransformation(init, update)


def averaged(params: Any, state: Any) -> Any:
    """The parameters to validate and save."""
    for own in jax.tree.leaves(
        state, lambda one: isinstance(one, dict) and "average" in one and "fast" in one
    ):
        if isinstance(own, dict):
            params = jax.tree.map(
                lambda w, a: w if isinstance(a, optax.MaskedNode) else a, params, own["average"]
            )
    return params


# end
# if soap
def soap(
    learning_rate: Any,
    b1: Any,
    b2: Any,
    eps: Any,
    precondition_frequency: Any,
    max_precondition_dim: int,
    weight_decay: Any,
    mask: Any = None,
    shampoo_beta: Any = None,
) -> optax.GradientTransformation:
    """Adam in the eigenvectors of the gradients' covariance on each side of a matrix (arXiv:2409.11321)."""

    def own_state(w: Any) -> State:
        sides = [side for side, length in enumerate(w.shape) if w.ndim > 1 and length <= max_precondition_dim]
        squares = {
            slot: {side: jnp.zeros((w.shape[side],) * 2, w.dtype) for side in sides}
            for slot in ("covariances", "bases")
        }
        return squares | {"mean": jnp.zeros_like(w), "square": jnp.zeros_like(w)}

    def rotated(values: Any, bases: dict[int, Any], back: bool = False) -> Any:
        for side, basis in bases.items():
            values = jnp.moveaxis(jnp.tensordot(values, basis, (side, int(back))), -1, side)
        return values

    def next_basis(covariance: Any, basis: Any, steps: Any) -> Any:
        """With the order that the old one's vectors have in it."""

        def iterated() -> Any:
            product = covariance @ basis
            order = jnp.argsort(-(basis * product).sum(0))
            return jnp.linalg.qr(product[:, order])[0], order

        same = jnp.arange(len(basis))
        ways = [lambda: (basis, same), iterated, lambda: (jnp.linalg.eigh(covariance)[1][:, ::-1], same)]
        return jax.lax.switch(jnp.where(steps == 0, 2, steps % precondition_frequency == 0), ways)

    def step(w: Any, g: Any, decay: Any, own: State, steps: Any) -> tuple[Any, State]:
        # The first gradient gives only the first basis.
        mean = blended(own["mean"], g, jnp.where(steps > 0, b1, 1))
        square = blended(own["square"], rotated(g, own["bases"]), jnp.where(steps > 0, b2, 1), 2)
        along = rotated(rotated(mean, own["bases"]) / (jnp.sqrt(square) + eps), own["bases"], back=True)
        move = -learning_rate * jnp.sqrt(1 - b2**steps) / (1 - b1**steps) * along
        covariances, bases = {}, {}
        for side, basis in own["bases"].items():
            rows = jnp.moveaxis(g, side, 0).reshape(len(basis), -1)
            covariances[side] = blended(
                own["covariances"][side], rows @ rows.T, b2 if shampoo_beta is None else shampoo_beta
            )
            bases[side], order = next_basis(covariances[side], basis, steps)
            square = jnp.take(square, order, side)
        move = jnp.where(steps > 0, move - learning_rate * decay * (w + move), 0)
        return move, {"mean": mean, "square": square, "covariances": covariances, "bases": bases}

    def update(gradients: Any, state: State, params: Any = None) -> Any:
        trees = params, gradients, decays_of(params, weight_decay, mask)
        parts = zip(*map(jax.tree.leaves, trees), state["own"], strict=True)
        taken = [step(w, g, decay, own, state["count"]) for w, g, decay, own in parts]
        moves = jax.tree.unflatten(jax.tree.structure(params), [move for move, _ in taken])
        return moves, {"count": state["count"] + 1, "own": [own for _, own in taken]}

    return optax.GradientTransformation(
        lambda params: first_state(params) | {"own": [own_state(w) for w in jax.tree.leaves(params)]}, update
    )


# end
