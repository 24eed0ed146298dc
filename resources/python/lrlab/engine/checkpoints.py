"""Checkpoints in the built-in engine's layout, and those that the engine keeps in memory."""

import math

from lrlab.engine.requests import RunSetup
from lrlab.engine.tensor_files import TensorFile, Tensors
from lrlab.errors import InputError

MODEL_PREFIX = "model/"
FORMAT = "1"
CLOSEST_STEPS = 16
MOST_KEPT = 64


def make_checkpoint(setup: RunSetup, step: int, weights: Tensors, optimizer: Tensors) -> TensorFile:
    return TensorFile(
        {MODEL_PREFIX + name: tensor for name, tensor in weights.items()} | optimizer,
        {
            "lrlab_checkpoint": FORMAT,
            "step": str(step),
            "seed": str(setup.task.seed),
            "rows": "no data",
            "batching": f"accumulate {setup.task.accumulate}",
        },
    )


def weights_in(checkpoint: TensorFile, step: int) -> Tensors:
    if checkpoint.metadata.get("lrlab_checkpoint") != FORMAT:
        raise InputError("", f"this is not an lrlab checkpoint of format {FORMAT}")
    if (saved := checkpoint.metadata.get("step")) != str(step):
        raise InputError("", f"expected one of step {step}, got one of step {saved}")
    stored = checkpoint.tensors.items()
    return {key.removeprefix(MODEL_PREFIX): value for key, value in stored if key.startswith(MODEL_PREFIX)}


class KeptCheckpoints:
    """They are of one run at a time, and none is dropped until another takes over, so a client knows them."""

    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._owner = self._every = 0
        self._files: dict[int, TensorFile] = {}

    def find(self, run: int, step: int) -> TensorFile:
        if run != self._owner or step not in self._files:
            raise InputError("resumes_from", f"no checkpoint of run {run} at step {step} is kept")
        return self._files[step]

    def hand_to(self, setup: RunSetup, weight_bytes: int) -> None:
        """The run inherits those up to the one that it resumes from, and the rest are dropped."""
        inherited = (setup.resumes_at or 0) if setup.resumes_from == self._owner else 0
        self._files = {step: file for step, file in self._files.items() if step <= inherited}
        self._owner = setup.run
        # Spread over the run they must all fit, with the optimizer's state.
        count = min(MOST_KEPT, self._budget // (3 * weight_bytes))
        self._every = count and max(CLOSEST_STEPS, math.ceil(setup.steps / (count + 1)))

    def is_due(self, run: int, step: int) -> bool:
        return run == self._owner and self._every > 0 and step % self._every == 0

    def keep(self, step: int, file: TensorFile) -> bool:
        """False when it does not fit, after which no more are due."""
        if sum(one.size() for one in (file, *self._files.values())) > self._budget:
            self._every = 0
            return False
        copies = {key: tensor.detach().to("cpu", copy=True) for key, tensor in file.tensors.items()}
        self._files[step] = TensorFile(copies, file.metadata)
        return True
