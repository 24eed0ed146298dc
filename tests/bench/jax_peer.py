"""The fastest peer: a whole run that JAX compiles as one program, with `jit` over `lax.scan` and optax."""

import functools
import itertools

import jax
import jax.numpy as jnp
import numpy as np
import optax
from workloads import CONTEXT, DECAY, load, require_learning

NAME = f"JAX {jax.__version__}"
ACTIVATIONS = {
    **{name: getattr(jax.nn, name) for name in ("relu", "tanh", "silu", "sigmoid", "leaky_relu")},
    "gelu": functools.partial(jax.nn.gelu, approximate=False),
}


class Layers:
    """Makes each layer's parameters at the first pass, and finds them at the later ones."""

    def __init__(self, model, parameters, key):
        self.model, self.parameters, self.key, self.numbers = model, parameters, key, itertools.count()
        self.activation = ACTIVATIONS[model["activation"]]

    def parameter(self, shape, centre=0, spread=0):
        if (number := next(self.numbers)) not in self.parameters:
            self.parameters[number] = np.float32(centre + np.random.uniform(-spread, spread, shape))
        return self.parameters[number]

    def dense(self, values, width):
        inputs = values.shape[-1]
        return values @ self.parameter((inputs, width), 0, inputs**-0.5) + self.parameter(width)

    def norm(self, values, kind="layer"):
        """Batch norm's running statistics are left out, which favours the peer."""
        if kind == "none":
            return values
        axes = tuple(range(values.ndim - 1)) if kind == "batch" else tuple(range(1, values.ndim))
        width = values.shape[-1]
        return jax.nn.standardize(values, axes) * self.parameter(width, 1) + self.parameter(width)

    def drop(self, values):
        if not (rate := self.model["dropout"]):
            return values
        kept = jax.random.bernoulli(jax.random.fold_in(self.key, next(self.numbers)), 1 - rate, values.shape)
        return jnp.where(kept, values / (1 - rate), 0)

    def mlp(self, values, classes, norm=None):
        values = values.reshape(len(values), -1)
        for width in self.model["hidden"]:
            values = self.drop(
                self.activation(self.norm(self.dense(values, width), norm or self.model["norm"]))
            )
        return self.dense(values, classes)

    def cnn(self, values, classes):
        values = values.transpose(0, 2, 3, 1)
        for width in self.model["channels"]:
            kernel = self.parameter((3, 3, values.shape[-1], width), 0, (9 * values.shape[-1]) ** -0.5)
            values = jax.lax.conv_general_dilated(
                values, kernel, (1, 1), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC")
            )
            values = self.activation(self.norm(values, self.model["norm"]))
            images, height = values.shape[:2]
            values = values.reshape(images, height // 2, 2, height // 2, 2, width).max((2, 4))
        return self.mlp(self.drop(values), classes, "none")

    def attend(self, values):
        width, heads = values.shape[-1], self.model["heads"]
        parts = self.dense(values, 3 * width).reshape(-1, CONTEXT, 3, heads, width // heads)
        queries, keys, contents = parts.transpose(2, 0, 3, 1, 4)
        scores = queries @ keys.swapaxes(2, 3) * (width // heads) ** -0.5
        chances = jax.nn.softmax(jnp.where(jnp.tri(CONTEXT, dtype=bool), scores, -jnp.inf))
        return self.dense((self.drop(chances) @ contents).swapaxes(1, 2).reshape(values.shape), width)

    def widen(self, values):
        width = values.shape[-1]
        return self.dense(self.drop(self.activation(self.dense(values, 4 * width))), width)

    def transformer(self, text, _):
        width, first = self.model["width"], self.model["norm_first"]
        values = jnp.asarray(self.parameter((256, width), 0, 1))[text] + self.parameter(
            (CONTEXT, width), 0, 1
        )
        values = values.reshape(-1, width)
        for branch in [self.attend, self.widen] * self.model["depth"]:
            values = values + self.drop(branch(self.norm(values) if first else values))
            values = values if first else self.norm(values)
        return self.dense(self.norm(values) if first else values, 256)


def prepare(work, device, _, clock):
    """Returns what trains a run and gives its seconds. Compiling and drawing the batches are not counted.

    At its first use, JAX starts a thread for each core that the caller may use.
    """
    inputs, labels = load(work.source)
    classes, batches = int(labels.max()) + 1, len(labels) // work.batch

    def loss_of(parameters, key, examples, targets):
        logits = getattr(Layers(work.model, parameters, key), work.model["kind"])(examples, classes)
        return optax.softmax_cross_entropy_with_integer_labels(logits, targets.ravel()).mean()

    def run(parameters, inputs, labels, *tables):
        def step(state, given):
            (parameters, moments), (rows, key, rate, momentum) = state, given
            loss, gradient = jax.value_and_grad(loss_of)(parameters, key, inputs[rows], labels[rows])
            optimizer = optax.adamw(rate, momentum, weight_decay=DECAY)
            updates, moments = optimizer.update(gradient, moments, parameters)
            return (optax.apply_updates(parameters, updates), moments), loss

        return jax.lax.scan(step, (parameters, optax.adamw(0.0).init(parameters)), tables)[1]

    first = {}
    jax.eval_shape(lambda: loss_of(first, jax.random.key(0), inputs[:2], labels[:2]))
    epochs = [
        np.random.permutation(len(labels))[: batches * work.batch] for _ in range(0, work.steps, batches)
    ]
    rows = np.concatenate(epochs).reshape(-1, work.batch)[: work.steps]
    keys = jax.random.split(jax.random.key(0), work.steps)
    arguments = jax.device_put(
        (first, inputs, labels, rows, keys, *map(np.float32, work.schedule())), jax.devices(device)[0]
    )
    compiled = jax.jit(run).lower(*arguments).compile()

    def train():
        start = clock()
        losses = np.asarray(compiled(*arguments))
        seconds = clock() - start
        require_learning(losses, "JAX")
        return seconds

    return train
