"""The update rules that Keras lacks, or has in another form."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import keras
from keras import ops


class Rule(keras.optimizers.Optimizer):
    """A subclass names its `SLOTS` and `NUMBERS`, and gives a parameter's next `weights`."""

    SLOTS: tuple[str, ...] = ("mean", "square")
    NUMBERS: tuple[str, ...] = ()

    def __init__(self, learning_rate: Any, options: dict[str, Any], **arguments: Any) -> None:
        super().__init__(learning_rate, **arguments)
        self.options = SimpleNamespace(**options)

    def shapes(self, shape: Sequence[int]) -> dict[str, Sequence[int]]:
        return dict.fromkeys(self.SLOTS, shape)

    def build(self, variables: Sequence[Any]) -> None:
        if self.built:
            return
        super().build(variables)
        self.numbers = {name: self.add_variable((), name=name) for name in ("count", *self.NUMBERS)}
        self.states = [
            {
                slot: self.add_variable(shape, dtype=one.dtype, name=f"{slot}_{index}")
                for slot, shape in self.shapes(one.shape).items()
            }
            for index, one in enumerate(variables)
        ]

    def state_of(self, variable: Any) -> dict[str, Any]:
        state: dict[str, Any] = self.states[self._get_variable_index(variable)]
        return state

    def put(self, variable: Any, value: Any) -> Any:
        self.assign(variable, value)
        return value

    def blend(self, mean: Any, value: Any, keep: Any) -> Any:
        return self.put(mean, keep * mean + (1 - keep) * value)

    def begin(self, gradients: list[Any], variables: Sequence[Any], rate: Any) -> list[Any]:
        """Comes once before the parameters' updates, and returns the gradients for those."""
        self.assign_add(self.numbers["count"], 1.0)
        return gradients

    def weights(self, w: Any, g: Any, state: dict[str, Any], rate: Any, decay: float) -> Any:
        raise NotImplementedError

    def _backend_update_step(self, grads: Any, trainable_variables: Any, learning_rate: Any) -> None:
        gradients = [
            ops.add(g, self.options.coupled_decay * self._use_weight_decay(w) * w)
            for g, w in zip(grads, trainable_variables, strict=True)
        ]
        gradients = self.begin(gradients, trainable_variables, learning_rate)
        super()._backend_update_step(gradients, trainable_variables, learning_rate)

    def update_step(self, gradient: Any, variable: Any, learning_rate: Any) -> None:
        decay = self.options.decay * self._use_weight_decay(variable)
        state, w = self.state_of(variable), ops.convert_to_tensor(variable)
        self.assign(variable, self.weights(w, gradient, state, ops.cast(learning_rate, w.dtype), decay))

    def correction(self, beta: float) -> Any:
        """What a running mean has reached of its full size."""
        return 1 - ops.power(beta, ops.maximum(self.numbers["count"], 1.0))

    def divisor(self, g: Any, state: dict[str, Any]) -> Any:
        """Adam's, once it has taken in the gradient."""
        square = self.blend(state["square"], ops.square(g), self.options.b2)
        return ops.sqrt(square / self.correction(self.options.b2)) + self.options.eps


# if ademamix
class AdEMAMix(Rule):
    """AdamW with a second, slow momentum (arXiv:2409.03137)."""

    SLOTS = ("mean", "square", "slow")

    def weights(self, w: Any, g: Any, state: dict[str, Any], rate: Any, decay: float) -> Any:
        own = self.options
        share = ops.minimum(1.0, self.numbers["count"] / max(1, own.t_alpha_beta3))
        rising = ops.exp(1 / ((1 - share) / ops.log(own.b1) + share / ops.log(own.beta3)))
        slow = self.blend(state["slow"], g, ops.where(share < 1, ops.minimum(rising, own.beta3), own.beta3))
        mean = self.blend(state["mean"], g, own.b1) / self.correction(own.b1)
        return w - rate * (mean + share * own.alpha * slow) / self.divisor(g, state)


# end
# if lamb
class Lamb(Rule):
    """Adam, with each parameter's step scaled to its size (arXiv:1904.00962). It clips as timm's does."""

    def begin(self, gradients: list[Any], variables: Sequence[Any], rate: Any) -> list[Any]:
        limit, norm = self.options.max_grad_norm, ops.sqrt(sum(ops.sum(ops.square(g)) for g in gradients))
        share = ops.minimum(1.0, limit / norm) if limit > 0 else 1
        return super().begin([g * share for g in gradients], variables, rate)

    def weights(self, w: Any, g: Any, state: dict[str, Any], rate: Any, decay: float) -> Any:
        own = self.options
        along = self.blend(state["mean"], g, own.b1) / self.correction(own.b1) / self.divisor(g, state)
        along += decay * w
        if decay or own.always_adapt:
            size, length = ops.sum(ops.square(w)), ops.sum(ops.square(along))
            ratio = ops.where(ops.minimum(size, length) > 0, ops.sqrt(size / length), 1.0)
            along *= ops.minimum(ratio, 1.0) if own.trust_clip else ratio
        return w - rate * along


# end
# if adafactor
class Adafactor(Rule):
    """Keeps a mean square for each row and column of a matrix (arXiv:1804.04235), as Transformers' does."""

    def shapes(self, shape: Sequence[int]) -> dict[str, Sequence[int]]:
        kept = {"mean": shape} if self.options.b1 else {}
        if len(shape) < 2:
            return kept | {"square": shape}
        return kept | {"rows": (*shape[:-1], 1), "columns": (*shape[:-2], 1, shape[-1])}

    def weights(self, w: Any, g: Any, state: dict[str, Any], rate: Any, decay: float) -> Any:
        own, count = self.options, self.numbers["count"]
        keep, squares = 1 - ops.power(count, own.decay_rate), ops.square(g) + own.eps
        if "square" in state:
            u = g * ops.rsqrt(self.blend(state["square"], squares, keep))
        else:
            rows = self.blend(state["rows"], ops.mean(squares, -1, keepdims=True), keep)
            columns = self.blend(state["columns"], ops.mean(squares, -2, keepdims=True), keep)
            u = g * ops.rsqrt(rows / ops.mean(rows, -2, keepdims=True)) * ops.rsqrt(columns)
        if own.relative_step:
            rate = ops.minimum(1e-6 * count if own.warmup_init else 1e-2, ops.rsqrt(count))
        if own.scale_parameter:
            rate = rate * ops.maximum(own.eps_scale, ops.sqrt(ops.mean(ops.square(w))))
        move = rate * u / ops.maximum(1.0, ops.sqrt(ops.mean(ops.square(u))) / own.clip_threshold)
        return w * (1 - rate * decay) - (self.blend(state["mean"], move, own.b1) if own.b1 else move)


# end
# if prodigy
class Prodigy(Rule):
    """Adam that estimates its own rate, `numbers["d"]` (arXiv:2306.06101), as `prodigyopt` does."""

    SLOTS = ("mean", "square", "sum", "start")
    NUMBERS = ("d", "d_before", "largest", "progress")

    def corrected(self, rate: Any) -> Any:
        own = self.options
        return rate * (
            ops.sqrt(self.correction(own.b2)) / self.correction(own.b1) if own.use_bias_correction else 1
        )

    def begin(self, gradients: list[Any], variables: Sequence[Any], rate: Any) -> list[Any]:
        # A step at rate 0 tells it nothing of the distance, and changes nothing.
        own, numbers, due = self.options, self.numbers, ops.cast(rate > 0, "float32")
        first = ops.equal(numbers["count"], 0)
        self.assign_add(numbers["count"], due)
        d, rate = self.put(numbers["d_before"], ops.maximum(numbers["d"], own.d0)), self.corrected(rate)
        keep = ops.where(due > 0, own.b2**0.5 if own.beta3 is None else own.beta3, 1.0)
        gained, spread, scale = 0.0, 0.0, d / own.d0 * d
        for g, w in zip(gradients, variables, strict=True):
            state = self.state_of(w)
            start = self.put(state["start"], ops.where(first, w.value, state["start"].value))
            gained += ops.sum(g * (start - w))
            added = scale * (due if own.safeguard_warmup else rate) * g
            spread += ops.sum(ops.abs(self.put(state["sum"], keep * state["sum"] + added)))
        progress = self.put(numbers["progress"], keep * numbers["progress"] + scale * rate * gained)
        guess = ops.where(spread > 0, own.d_coef * progress / spread, 0.0)
        now = self.put(numbers["largest"], ops.maximum(ops.maximum(numbers["largest"], d), guess))
        if own.growth_rate is not None:
            now = ops.where(d > own.d0, ops.minimum(now, d * own.growth_rate**due), now)
        self.assign(numbers["d"], now)
        return gradients

    def weights(self, w: Any, g: Any, state: dict[str, Any], rate: Any, decay: float) -> Any:
        own, d, now = self.options, self.numbers["d_before"], self.numbers["d"]
        square = self.blend(state["square"], ops.square(d * g), ops.where(rate > 0, own.b2, 1.0))
        along = self.blend(state["mean"], d * g, ops.where(rate > 0, own.b1, 1.0)) if own.b1 else now * g
        return w - self.corrected(rate) * d * (along / (ops.sqrt(square) + now * own.eps) + decay * w)


# end
# if schedule_free
class ScheduleFree(Rule):
    """Takes gradients between its own steps and their average (arXiv:2405.15682). With no `b2` it is SGD."""

    NUMBERS = ("highest", "total", "share")

    def shapes(self, shape: Sequence[int]) -> dict[str, Sequence[int]]:
        return dict.fromkeys(["fast", "average", *(["square"] if hasattr(self.options, "b2") else [])], shape)

    def warmed(self, rate: Any) -> Any:
        return rate * ops.minimum(1.0, self.numbers["count"] / max(1, self.options.warmup_steps))

    def begin(self, gradients: list[Any], variables: Sequence[Any], rate: Any) -> list[Any]:
        own, numbers = self.options, self.numbers
        count = self.put(numbers["count"], numbers["count"] + 1)
        highest = self.put(numbers["highest"], ops.maximum(numbers["highest"], self.warmed(rate)))
        weight = ops.power(count, own.r) * ops.power(highest, own.weight_lr_power)
        total = self.put(numbers["total"], numbers["total"] + weight)
        self.assign(numbers["share"], ops.where(weight > 0, weight / total, 0.0))
        return gradients

    def weights(self, w: Any, g: Any, state: dict[str, Any], rate: Any, decay: float) -> Any:
        fast, average = (
            ops.where(self.numbers["count"] > 1, state[slot].value, w) for slot in ("fast", "average")
        )
        along = g / self.divisor(g, state) if "square" in state else g
        fast = self.put(state["fast"], fast - self.warmed(rate) * (along + decay * w))
        average = self.put(state["average"], average + self.numbers["share"] * (fast - average))
        return fast + self.options.b1 * (average - fast)

    def move_model(self, to_average: bool) -> None:
        if self.built and self.numbers["count"] > 0:
            share = 1 if to_average else self.options.b1
            for variable, state in zip(self._trainable_variables, self.states, strict=True):
                variable.assign(state["fast"] + share * (state["average"] - state["fast"]))


class UseAverage(keras.callbacks.Callback):
    """Validates and saves a schedule-free run at its average. List it before the callbacks that save."""

    def move(self, to_average: bool) -> None:
        getattr(self.model.optimizer, "inner_optimizer", self.model.optimizer).move_model(to_average)

    def on_epoch_begin(self, *_: Any, **__: Any) -> None:
        self.move(False)

    def on_epoch_end(self, *_: Any, **__: Any) -> None:
        self.move(True)

    on_test_begin = on_epoch_end


# end
# if soap
class Soap(Rule):
    """Adam in the eigenvectors of the gradients' covariance on each side of a matrix (arXiv:2409.11321)."""

    def shapes(self, shape: Sequence[int]) -> dict[str, Sequence[int]]:
        return super().shapes(shape) | {
            f"{slot}_{side}": (length, length)
            for side, length in enumerate(shape)
            for slot in ("covariance", "basis")
            if len(shape) > 1 and length <= self.options.max_precondition_dim
        }

    def weights(self, w: Any, g: Any, state: dict[str, Any], rate: Any, decay: float) -> Any:
        # The first gradient gives only the first basis.
        own, steps = self.options, self.numbers["count"] - 1
        bases = {
            side: ops.convert_to_tensor(state[f"basis_{side}"])
            for side in range(len(w.shape))
            if f"basis_{side}" in state
        }

        def rotated(values: Any, back: bool = False) -> Any:
            for side, basis in bases.items():
                values = ops.moveaxis(ops.tensordot(values, basis, [[side], [int(back)]]), -1, side)
            return values

        mean = self.blend(state["mean"], g, ops.where(steps > 0, own.b1, 1.0))
        square = self.blend(state["square"], ops.square(rotated(g)), ops.where(steps > 0, own.b2, 1.0))
        along = rotated(rotated(mean) / (ops.sqrt(square) + own.eps), back=True)
        size = rate * ops.sqrt(1 - ops.power(own.b2, steps)) / (1 - ops.power(own.b1, steps))
        for side, basis in bases.items():
            rows = ops.reshape(ops.moveaxis(g, side, 0), (w.shape[side], -1))
            keep = own.b2 if own.shampoo_beta is None else own.shampoo_beta
            covariance = self.blend(state[f"covariance_{side}"], rows @ ops.transpose(rows), keep)
            renewed, order = self.next_basis(covariance, basis, steps)
            self.assign(state[f"basis_{side}"], renewed)
            square = self.put(state["square"], ops.take(square, order, side))
        return ops.where(steps > 0, (w - size * along) * (1 - rate * decay), w)

    def next_basis(self, covariance: Any, basis: Any, steps: Any) -> Any:
        """With the order that the old one's vectors have in it."""
        same = ops.arange(basis.shape[0], dtype="int32")

        def iterated() -> Any:
            product = covariance @ basis
            order = ops.cast(ops.argsort(-ops.sum(basis * product, 0)), "int32")
            return ops.qr(ops.take(product, order, 1))[0], order

        def later() -> Any:
            return ops.cond(
                ops.equal(steps % self.options.precondition_frequency, 0), iterated, lambda: (basis, same)
            )

        return ops.cond(steps > 0, later, lambda: (ops.flip(ops.eigh(covariance)[1], 1), same))


# end
