"""L-BFGS over all unfrozen parameters."""

from collections.abc import Callable, Mapping
from typing import Any

import torch

from lrlab.errors import InputError
from lrlab.optim.kinds import Stage, copy_stored, state_key

Closure = Callable[[], Any]
"""Works out the loss and the gradients again, from the same batches."""

_SCALARS = ("n_iter", "func_evals", "t", "H_diag", "prev_loss")
_VECTORS = ("d", "prev_flat_grad")
_HISTORIES = ("old_dirs", "old_stps")


class Lbfgs:
    def __init__(self, stage: Stage, parameters: Mapping[str, torch.Tensor]) -> None:
        self.stage, self.names = stage, sorted(parameters)
        self._parameters = [parameters[name] for name in self.names]
        self._optimizer = torch.optim.LBFGS(self._parameters, **stage.arguments())

    @torch.no_grad()
    def update(self, step: int, values: Mapping[str, float], loss: float, closure: Closure) -> None:
        """The gradients are those of `loss`, so the first evaluation is spared."""
        if (step + 1) % self.stage.interval != 0:
            return
        decay, known = values["weight_decay"], [loss]
        if decay and self.stage.decoupled:
            for parameter in self._parameters:
                parameter.mul_(1 - values["lr"] * decay)
            decay, known = 0, []

        def evaluate() -> float:
            total = known.pop() if known else float(closure())
            with torch.no_grad():
                for parameter in self._parameters if decay else ():
                    total += decay / 2 * float(parameter.square().sum())
                    parameter.grad = decay * parameter + (0 if parameter.grad is None else parameter.grad)
            return total

        self._optimizer.param_groups[0]["lr"] = values["lr"]
        self._optimizer.step(evaluate)  # type: ignore[no-untyped-call]

    def save(self) -> dict[str, torch.Tensor]:
        """Each parameter has the scalars as its `counts`, and its own columns of the vectors."""
        state = self._optimizer.state[self._parameters[0]]
        begun = bool(state.get("n_iter"))
        scalars = [*(state[key] for key in _SCALARS), *state["ro"]] if begun else [0]
        counts = torch.tensor([float(one) for one in scalars], dtype=torch.float64)
        saved = {state_key(name, "lbfgs", "counts"): counts for name in self.names}
        if begun:
            vectors = [state[key] for key in _VECTORS] + [one for key in _HISTORIES for one in state[key]]
            columns = torch.split(torch.stack(vectors), [one.numel() for one in self._parameters], 1)
            for name, own in zip(self.names, columns, strict=True):
                saved[state_key(name, "lbfgs", "vectors")] = own
        return saved

    def restore(self, saved: Mapping[str, torch.Tensor]) -> None:
        """It starts afresh unless its parameters are those that it had."""
        keys = [state_key(name, "lbfgs", "vectors") for name in self.names]
        if set(keys) != {key for key in saved if key.endswith("/lbfgs/vectors")}:
            return
        scalars = saved.get(state_key(self.names[0], "lbfgs", "counts"), torch.empty(0)).flatten().tolist()
        if (length := len(scalars) - len(_SCALARS)) < 0:
            raise InputError("", "the counts of L-BFGS are damaged")
        columns = [
            copy_stored(key, saved[key], one.new_empty(2 + 2 * length, one.numel()))
            for key, one in zip(keys, self._parameters, strict=True)
        ]
        # Aligned as they were when they were made, since that can change how a product is summed.
        rows = [row.clone() for row in torch.cat(columns, 1)]
        state = dict(zip(_SCALARS, scalars, strict=False)) | dict(zip(_VECTORS, rows, strict=False))
        dropped = max(0, length - self._optimizer.param_groups[0]["history_size"])
        state["ro"] = scalars[len(_SCALARS) + dropped :]
        state["old_dirs"], state["old_stps"] = rows[2 + dropped : 2 + length], rows[2 + length + dropped :]
        self._optimizer.state[self._parameters[0]] = state
