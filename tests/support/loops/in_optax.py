import pickle
from pathlib import Path

import jax
import jax.numpy as jnp
import optax

from loops import START


def loss_of(params, factor):
    return factor * ((1 - params["x"]) ** 2 + 100 * (params["y"] - params["x"] ** 2) ** 2)


def train(job):
    optimizer, path = optax.apply_if_finite(job.module().make_optimizer(), 5), Path(job.folder, "state")
    params = dict(zip("xy", map(jnp.float32, START), strict=True))
    state, done = optimizer.init(params), 0
    if job.resumes:
        # Into a new state's tree, as Orbax restores.
        done, leaves = pickle.loads(path.read_bytes())
        params, state = jax.tree.unflatten(jax.tree.structure((params, state)), leaves)

    @jax.jit
    def step(params, state, factor):
        updates, state = optimizer.update(jax.grad(loss_of)(params, factor), state, params)
        return optax.apply_updates(params, updates), state

    for batch in range(done * job.accumulate, job.until * job.accumulate):
        params, state = step(params, state, jnp.inf if batch == job.overflows_at else 1.0)
    path.write_bytes(pickle.dumps((job.until, jax.device_get(jax.tree.leaves((params, state))))))
    return [float(params["x"]), float(params["y"])]
