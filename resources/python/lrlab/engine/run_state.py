"""One run's weights, optimizers and batches, and the steps that it takes."""

import functools
import json
import math
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from typing import Any

import torch

from lrlab.engine.batches import Feed
from lrlab.engine.checkpoints import make_checkpoint, weights_in
from lrlab.engine.nested import fingerprint, row_count
from lrlab.engine.objective import evaluate
from lrlab.engine.problem import Problem
from lrlab.engine.requests import RunSetup
from lrlab.engine.seeding import keeping_random_state, reseed
from lrlab.engine.shared_model import Weights, copies
from lrlab.engine.side_state import OUTSIDE
from lrlab.engine.stored_variables import restored_variables, store_variables
from lrlab.engine.streams import wire_number
from lrlab.engine.tensor_files import TensorFile
from lrlab.engine.updater import Updater
from lrlab.engine.weight_average import WeightAverage, holding
from lrlab.errors import InputError, under
from lrlab.standalone.names import plain_name

MOST_HELD_BATCHES = 32


def _norm(tensors: Iterable[torch.Tensor | None]) -> float:
    present = (one.detach().to_dense() for one in tensors if one is not None)
    return math.hypot(*(float(torch.linalg.vector_norm(one.abs().float())) for one in present))


def _check_groups(setup: RunSetup, trained: Mapping[str, torch.Tensor]) -> None:
    free = set(trained)
    for name in (name for one in setup.groups for name in one.parameters):
        if name not in trained:
            raise InputError("groups", f'the model has no parameter "{name}" that can be trained')
        if name not in free:
            raise InputError("groups", f"{name} is in more than one group")
        free.remove(name)
    if free:
        raise InputError("groups", f"{min(free)} is in no group")
    if not all(one.parameters for one in setup.groups):
        raise InputError("groups", "a group has no parameter")


class _Means:
    """Each over the batches that gave it."""

    def __init__(self) -> None:
        self._sums: dict[str, float] = defaultdict(float)
        self._weights: dict[str, float] = defaultdict(float)

    def add(self, measures: Mapping[str, float], weight: float) -> None:
        for name, value in measures.items() if weight else ():
            self._sums[name] += value * weight
            self._weights[name] += weight

    def all(self) -> dict[str, float]:
        return {name: total / self._weights[name] for name, total in self._sums.items()}


class RunState:
    def __init__(self, problem: Problem, setup: RunSetup, checkpoint: TensorFile | None) -> None:
        self.problem, self._setup, self._model = problem, setup, problem.model
        self.step = setup.resumes_at or 0
        task = setup.task
        _check_groups(setup, self._model.trained)
        self._updater = Updater(setup, self._model.trained)
        self._average = None if task.ema is None else WeightAverage(task.ema, self._model.trained)
        self._scaler = problem.new_scaler()
        if self._scaler and any(one["kind"] == "lbfgs" for group in setup.groups for one in group.optimizers):
            raise InputError("optimizer", "L-BFGS cannot be used with a GradScaler")
        self._last_batch = self._batch_in_hand = self.flaw = ""
        #: What the last step measured beside its loss, by name.
        self.measures: dict[str, float] = {}
        self.is_within_step = False
        self._checks_replay = False
        if checkpoint:
            with under("checkpoint"):
                self._weights = self._resume(checkpoint)
        else:
            first = problem.stored_weights(task.weights) if task.weights else problem.first_weights(task.seed)
            self._weights = Weights(first)
        self.feed = Feed(problem.training, task.seed, task.accumulate)

    def _resume(self, checkpoint: TensorFile) -> Weights:
        weights = self._model.fitted(weights_in(checkpoint, self.step), self.problem.first)
        # Format 1 named parameters with their wrappers.
        slots = {
            "optimizer/" + plain_name(self._model.module, key.removeprefix("optimizer/")): one
            for key, one in checkpoint.tensors.items()
            if key.startswith("optimizer/")
        }
        self._updater.restore(self.step, slots)
        if self._average:
            self._average.restore(checkpoint.tensors)
        saved, now = checkpoint.metadata, make_checkpoint(self._setup, self.step, {}, {}).metadata
        if self._scaler and "scaler" in saved:
            self._scaler.load_state_dict(json.loads(saved["scaler"]))
        if all(saved.get(key) == now[key] for key in ("seed", "batching")):
            self._last_batch = saved.get("last_batch", "")
            self._checks_replay = bool(self._last_batch)
        if unsaved := saved.get("unsaved"):
            self.flaw = f"the script changes {unsaved}, which a checkpoint cannot hold"
        return Weights(
            weights, restored_variables(checkpoint, self._model.side.variables, self.problem.device)
        )

    def close(self) -> None:
        self._model.release(self._weights)
        self.feed.close()

    def weights_file(self, averaged: bool = False) -> TensorFile:
        tensors = dict(self._model.tensors_of(self._weights))
        others = self._average.values if averaged and self._average else self._updater.results()
        tensors |= {name: one.to(tensors[name].dtype) for name, one in others.items()}
        return TensorFile({name: one for name, one in tensors.items() if not name.startswith(OUTSIDE)})

    def checkpoint(self) -> TensorFile:
        state = self._updater.save() | (self._average.save() if self._average else {})
        file = make_checkpoint(self._setup, self.step, self._model.tensors_of(self._weights), state)
        store_variables(self._model.variables_of(self._weights), self._model.side.variables, file)
        file.metadata["edition"] = self.problem.edition
        file.metadata["last_batch"] = self._last_batch
        if self._scaler:
            file.metadata["scaler"] = json.dumps(self._scaler.state_dict())
        return file

    def fetch(self) -> Generator[None, None, list[Any]]:
        """Returns the next step's first batches, and yields wherever requests can be served."""
        parts = self._setup.task.accumulate
        if self._checks_replay:
            self._checks_replay = False
            if str(fingerprint((yield from self.feed.fetch(self.step * parts - 1)))) != self._last_batch:
                self.feed.flaw = self.feed.flaw or "the training loader gave other batches than before"
        batches = []
        for part in range(min(parts, MOST_HELD_BATCHES)):
            batches.append((yield from self.feed.fetch(self.step * parts + part)))
        return batches

    def _all_batches(self, first: list[Any]) -> Iterator[Any]:
        """Those past the few that were fetched ahead come one at a time, so that memory does not grow."""
        parts = self._setup.task.accumulate
        for part in range(parts):
            if part < len(first):
                batch = first[part]
            else:
                with keeping_random_state():
                    batch = self.feed.wait_for(self.step * parts + part)
            if part == parts - 1:
                self._batch_in_hand = str(fingerprint(batch))
            yield batch

    def _gradient(self, batches: list[Any]) -> tuple[float, dict[str, float]]:
        self._model.clear_gradients()
        reseed(self._setup.task.seed, "step", self.step)
        parts, total = self._setup.task.accumulate, 0.0
        means = _Means()
        for batch in self._all_batches(batches):
            loss, _, _, measures = evaluate(self.problem.task, batch, self.problem.device)
            means.add(measures, 1)
            share = loss / parts if parts > 1 else loss
            if share.requires_grad:
                torch.autograd.backward(self._scaler.scale(share) if self._scaler else share)
            elif len(self._updater.thawed(self.step)) == len(self._setup.groups):
                raise InputError("model", "the loss has no gradient; is it detached from the model?")
            total += float(share.detach())
        return total, means.all()

    def _overflowed(self) -> bool:
        """Unscales the gradients. When they are not finite the scaler backs off, and there is no update."""
        reached = [one for one in self._model.trained.values() if one.grad is not None]
        if not self._scaler or not reached:
            return False
        scale = self._scaler.get_scale()
        # A scaler finds gradients only through an optimizer.
        self._scaler.unscale_(torch.optim.SGD(reached))
        self._scaler.update()
        return self._scaler.get_scale() < scale

    def _sampled_groups(self) -> list[int]:
        step, every, sampled = self.step, self._setup.statistics_every, []
        for index in self._updater.thawed(step) if every else ():
            # A group that is not updated at every step is sampled at its first update after each mark.
            group, interval = self._setup.groups[index], self._updater.interval(index, step)
            if (step + 1) % interval == 0 and (step % every < interval or step - interval < group.thaws_at):
                sampled.append(index)
        return sampled

    def take_step(
        self, batches: list[Any], values: Sequence[Mapping[str, float]]
    ) -> tuple[float, list[dict[str, Any]]]:
        """Returns the loss before the update, and the groups' statistics where they are due."""
        self._model.lend(self._weights, training=True)
        self.is_within_step = True
        for group, members in zip(self._setup.groups, self._updater.members, strict=True):
            for parameter in members:
                parameter.requires_grad_(group.thaws_at <= self.step)
        loss, self.measures = self.problem.determinism.attempt(lambda: self._gradient(batches))
        samples = (
            self._update(batches, values, loss) if math.isfinite(loss) and not self._overflowed() else []
        )
        self._model.clear_gradients()
        self.step += 1
        self._last_batch, self.is_within_step = self._batch_in_hand, False
        return loss, samples

    def _update(
        self, batches: list[Any], values: Sequence[Mapping[str, float]], loss: float
    ) -> list[dict[str, Any]]:
        def again() -> float:
            # Running statistics take in a batch once, however often it is evaluated.
            buffers = copies(self._model.buffers())
            repeated, _ = self.problem.determinism.attempt(lambda: self._gradient(batches))
            self._model.fill(buffers)
            return repeated

        sampled = {index: self._updater.members[index] for index in self._sampled_groups()}
        gradients = {index: _norm(one.grad for one in members) for index, members in sampled.items()}
        before = {index: [one.detach().clone() for one in members] for index, members in sampled.items()}
        self._updater.update(self.step, values, loss, again)
        if self._average:
            self._average.update()
        samples = []
        for index, members in sampled.items():
            moved = _norm(new.detach() - old for new, old in zip(members, before[index], strict=True))
            ratio = moved / size if (size := _norm(before[index])) else math.nan
            norms = {"grad_norm": wire_number(gradients[index]), "update_ratio": wire_number(ratio)}
            norms["step_size"] = wire_number(moved / math.sqrt(max(1, sum(one.numel() for one in members))))
            if (chosen := self._updater.chosen_rate(index)) is not None:
                norms["chosen_lr"] = wire_number(chosen)
            samples.append({"step": self.step, "group": index, **norms})
        return samples

    def validate(self, batches: Iterable[Any]) -> Generator[float, None, dict[str, float]]:
        """Returns each measure over all rows, and with `_ema` after its name that of the run's average.

        After a batch it yields the share done, or 0.
        """
        means, rows = _Means(), 0
        weights = {"": self._updater.results()} | ({"_ema": self._average.values} if self._average else {})
        for index, batch in enumerate(batches):
            self._model.lend(self._weights, training=False)
            rows += (count := row_count(batch))
            for suffix, values in weights.items():
                reseed(0, "validation", index)
                with torch.no_grad(), holding(self._model.trained, values):
                    scoring = functools.partial(evaluate, self.problem.task, batch, self.problem.device)
                    outcome = self.problem.determinism.attempt(scoring)
                    scores = outcome.measures | {"loss": float(outcome.loss), "accuracy": outcome.accuracy()}
                if suffix and (taken := next((name for name in scores if name + suffix in scores), None)):
                    raise InputError(
                        "ema", f"its series {taken}{suffix} is one of the script's too; rename that"
                    )
                means.add({name + suffix: value for name, value in scores.items()}, count)
            yield min(1.0, rows / self.problem.validation_rows) if self.problem.validation_rows else 0
        if not rows:
            raise InputError("model", "the validation loader gives no batches")
        return means.all()
