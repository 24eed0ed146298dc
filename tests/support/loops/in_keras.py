"""With the variant `weights` it resumes by `load_weights`, and else by `load_model`."""

import os
from pathlib import Path

os.environ["KERAS_BACKEND"] = "jax"

import keras
import numpy as np

from loops import START


@keras.saving.register_keras_serializable()
class Valley(keras.Model):
    def __init__(self, **arguments):
        super().__init__(**arguments)
        self.x, self.y = (self.add_weight((), keras.initializers.Constant(value)) for value in START)
        self.built = True

    def call(self, factor):
        return factor * ((1 - self.x) ** 2 + 100 * (self.y - self.x**2) ** 2)


def train(job):
    optimizer, folder = job.module().make_optimizer(), Path(job.folder)
    if job.resumes and job.variant != "weights":
        model = keras.saving.load_model(folder / "last.keras")
    else:
        model = Valley()
        if job.overflows_at is not None:
            optimizer = keras.optimizers.LossScaleOptimizer(optimizer, initial_scale=1.0)
        model.compile(optimizer, "mae")
        optimizer.build(model.trainable_variables)
        if job.resumes:
            model.load_weights(folder / "last.weights.h5")
    done = int((folder / "steps.txt").read_text()) if job.resumes else 0
    factors = np.ones(((job.until - done) * job.accumulate, 1), np.float32)
    factors[slice(0) if job.overflows_at is None else job.overflows_at] = np.inf
    model.fit(factors, np.zeros_like(factors), batch_size=1, shuffle=False, verbose=0)
    model.save(folder / "last.keras")
    model.save_weights(folder / "last.weights.h5")
    (folder / "steps.txt").write_text(str(job.until))
    return [float(model.x.numpy()), float(model.y.numpy())]
