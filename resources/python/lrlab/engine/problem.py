"""What one function of the script returned, ready for any number of runs."""

import contextlib
import copy
import gc
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from torch.amp.grad_scaler import GradScaler

from lrlab.engine.batches import Cache, Feed, TrainingBatches, ValidationBatches, length_of
from lrlab.engine.determinism import Determinism
from lrlab.engine.nested import row_count
from lrlab.engine.objective import evaluate
from lrlab.engine.script import Script
from lrlab.engine.seeding import reseed
from lrlab.engine.shared_model import SharedModel, Weights, changing_tensors, copies
from lrlab.engine.side_state import mark_of, side_tensors
from lrlab.engine.tensor_files import Tensors, parse_tensor_file
from lrlab.engine.timing import update_seconds, usual_seconds
from lrlab.errors import InputError

SEEDS_REMEMBERED = 8


class Problem:
    def __init__(self, script: Script, function: str, device: torch.device, budget: int) -> None:
        self._script, self._function, self.device = script, function, device
        self.determinism = Determinism(device)
        self.edition, self.validation_rows = "", 0
        """As last described."""
        # Always under seed 0, so that the data's split and the fixed weights do not depend on who asks first.
        self.task = task = script.call(function, 0)
        self.model = SharedModel(task, device, budget, lambda: script.call(function, 0))
        # The first optimizer takes seconds to import what it needs, which would spoil a run's time estimate.
        torch.optim.SGD(self.model.trained.values())
        cache = Cache(budget)
        self.training = TrainingBatches(task.train, cache)
        self.validation = None if task.validation is None else ValidationBatches(task.validation, cache)
        self.first = copies(self.model.tensors())
        self._by_seed: dict[int, Tensors] = {}
        self._seed_matters = True
        self._description: dict[str, Any] = {}

    def new_scaler(self) -> GradScaler | None:
        if self.task.scaler is not None:
            return copy.deepcopy(self.task.scaler) if self.task.scaler.is_enabled() else None
        return GradScaler(self.device.type) if self.task.autocast == torch.float16 else None

    def first_weights(self, seed: int) -> Tensors:
        """Only the function can tell which weights are drawn and which are loaded, so a new seed calls it."""
        if seed == 0 or not self._seed_matters:
            return self.first
        if seed not in self._by_seed:
            if len(self._by_seed) == SEEDS_REMEMBERED:
                del self._by_seed[next(iter(self._by_seed))]
            self._by_seed[seed] = self._drawn_weights(seed)
            self._seed_matters = bool(self._by_seed[seed])
            gc.collect()
        return self.first | self._by_seed[seed]

    def _drawn_weights(self, seed: int) -> Tensors:
        # The function may hand back layers that it made once, which must then be as it left them.
        self.model.reset(Weights(self.first))
        self.model.set_mode(training=True)
        for parameter in self.model.trained.values():
            parameter.requires_grad_(True)
        task = self._script.call(self._function, seed)
        drawn = copies(changing_tensors(task))
        if {name: one.shape for name, one in drawn.items()} != {
            k: one.shape for k, one in self.first.items()
        }:
            raise InputError("model", f"{self._function}() returned a model of another shape the second time")
        drawn = {name: one for name, one in drawn.items() if not torch.equal(one, self.first[name])}
        # A teacher starts as a copy of this seed's student.
        marks = set(map(mark_of, drawn.values()))
        copied = {name: one for name, one in side_tensors(task).items() if name in self.model.side.tensors}
        return drawn | copies({name: one for name, one in copied.items() if mark_of(one) in marks})

    def stored_weights(self, path: Path) -> Tensors:
        path = path / "weights.safetensors" if path.is_dir() else path
        try:
            return self.model.fitted(parse_tensor_file(bytearray(path.read_bytes())).tensors, self.first)
        except OSError as error:
            raise InputError("model.weights", f"cannot read {path}: {error.strerror}") from None
        except InputError as error:
            raise InputError("model.weights", f"{path}: {error}") from None

    def describe(self) -> dict[str, Any]:
        if not self._description:
            with contextlib.closing(Feed(self.training, 0, 1)) as feed:
                first = feed.wait_for(0)
                batch_rows, seconds = row_count(first), self._time_step(feed, first)
            length, validation = self.training.loader.length, self.task.validation
            self.edition = self._script.edition()
            self.validation_rows = 0 if validation is None else _rows_of(validation, batch_rows)
            self._description = {
                "training_rows": _rows_of(self.task.train, batch_rows),
                "validation_rows": self.validation_rows,
                **({"batches": length} if length else {}),
                "seconds_per_batch": seconds,
                "edition": self.edition,
                "parameters": _shapes(self.model.trained),
                "fixed": _shapes(self.model.fixed),
            }
        return self._description

    def _time_step(self, feed: Feed, first: Any) -> float:
        """With the loader's share. It borrows the model as a run does, so it leaves no trace."""

        def one_pass(number: int) -> None:
            # A generator's batches might be lost to the runs.
            batch = first if number == 0 or self.training.only_pass else feed.wait_for(number)
            self.model.clear_gradients()
            reseed(0, "timing")
            loss = evaluate(self.task, batch, self.device).loss
            if not loss.requires_grad:
                raise InputError("model", "the loss has no gradient; is it detached from the model?")
            torch.autograd.backward(loss)

        weights = Weights(self.first)
        self.model.lend(weights, training=True)
        try:
            for parameter in self.model.trained.values():
                parameter.requires_grad_(True)
            passing = usual_seconds(
                lambda number: self.determinism.attempt(lambda: one_pass(number)), self.device
            )
        finally:
            self.model.release(weights)
        return passing + update_seconds(sum(one.numel() for one in self.model.trained.values()), self.device)


def _shapes(tensors: dict[str, torch.nn.Parameter]) -> list[dict[str, Any]]:
    return [{"name": name, "shape": list(tensor.shape)} for name, tensor in tensors.items()]


def _rows_of(loader: Iterable[Any], batch_rows: int) -> int:
    """For a loader with no length, those of the one batch that is known."""
    if isinstance(loader, list | tuple):
        return sum(map(row_count, loader))
    if isinstance(loader, torch.utils.data.DataLoader) and loader.batch_size is not None:
        return length_of(loader.sampler) or length_of(loader.dataset) or batch_rows
    return (length_of(loader) or 1) * batch_rows
