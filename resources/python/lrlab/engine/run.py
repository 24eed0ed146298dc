"""A run as the client sees it: its table, its events and its end."""

import base64
import math
import time
from collections.abc import Generator, Iterable
from typing import Any

from lrlab.engine.checkpoints import KeptCheckpoints
from lrlab.engine.requests import RunSetup, ScheduleTable
from lrlab.engine.run_state import RunState
from lrlab.engine.streams import Streams, wire_number
from lrlab.engine.tensor_files import TensorFile

REPORT_SECONDS = 0.03
VALIDATING_SECONDS = 0.5


class Run:
    def __init__(self, setup: RunSetup, state: RunState, kept: KeptCheckpoints, streams: Streams) -> None:
        self.setup, self._state, self._kept, self._streams = setup, state, kept, streams
        self.table = ScheduleTable(setup.groups, state.step)
        self.paused = self.ended = False
        self._validating = setup.validate_first
        self._told_flaw = self._owes_snapshot = False
        self._losses: list[float | str] = []
        self._measures: list[dict[str, float]] = []
        self._samples: list[dict[str, Any]] = []
        self._seconds = 0.0
        self._reported_at = self._clocked_at = time.perf_counter()
        self._work = self._train()

    def can_advance(self) -> bool:
        return not self.paused and not self.ended and (self._validating or bool(self.table))

    def advance(self) -> None:
        """Takes a step, or does about a batch's worth of other work."""
        self._clocked_at = time.perf_counter()
        status = next(self._work)
        now = self._clock()
        if status:
            self.end(status, send_files=status != "diverged")
        elif self._owes_snapshot:
            self.snapshot()
        elif not self._validating and (not self.table or now > self._reported_at + REPORT_SECONDS):
            self.report()

    def give_up(self) -> None:
        self.paused = True
        if self._state.is_within_step:
            self._send("inexact", reason=f"the script hung, and was interrupted in step {self._state.step}")

    def _clock(self) -> float:
        now = time.perf_counter()
        self._seconds += now - self._clocked_at
        self._clocked_at = now
        return now

    def _send(self, kind: str, **keys: Any) -> None:
        self._streams.send(kind, run=self.setup.run, **keys)

    def _train(self) -> Generator[str | None, None, None]:
        """Yields wherever requests can be served, and last of all the status."""
        state, setup = self._state, self.setup
        if setup.validate_first:
            yield from self._validate(state.problem.validation)
            yield "finished" if state.step == setup.steps else None
        while True:
            batches = yield from state.fetch()
            every, after = setup.validate_every, state.step + 1
            is_due = every is not None and (after == setup.steps or (every > 0 and after % every == 0))
            validation = state.problem.validation if is_due else None
            if validation:
                # This step's loss waits for its validation, lest a client that stops here cut that short.
                self.report()
            loss, samples = state.take_step(batches, self.table.take())
            self._tell_flaw()
            self._losses.append(wire_number(loss))
            self._measures.append(state.measures)
            self._samples += samples
            if not math.isfinite(loss):
                yield "diverged"
            yield from self._validate(validation)
            if after == setup.steps:
                yield "finished"
            if self._kept.is_due(setup.run, after) and self._kept.keep(after, state.checkpoint()):
                self._clock()
                self.report()
                self._send("kept", step=after)
            yield None

    def _validate(self, batches: Iterable[Any] | None) -> Generator[None, None, None]:
        self._validating = batches is not None
        if batches is None:
            return
        validating, told_at = self._state.validate(batches), time.perf_counter()
        try:
            while True:
                share = next(validating)
                if share and (now := self._clock()) > told_at + VALIDATING_SECONDS:
                    told_at = now
                    self._send("validating", share=share, seconds=self._seconds)
                yield
        except StopIteration as done:
            means = {name: wire_number(mean) for name, mean in done.value.items()}
        self._validating = False
        self._clock()
        self.report()
        scores = {name: means.pop(name) for name in ("loss", "accuracy")}
        extras = {f"val_{name}": mean for name, mean in means.items()}
        self._send("validation", step=self._state.step - 1, **scores, extras=extras)

    def _tell_flaw(self) -> None:
        of_batches = self._state.feed.flaw
        if (
            flaw := of_batches or self._state.flaw or self._state.problem.determinism.flaw
        ) and not self._told_flaw:
            self._told_flaw = True
            if self.setup.resumes_at is None:
                effect = "get different batches" if of_batches else "can differ"
                self._streams.send("notice", message=f"Runs with one seed {effect}: {flaw}.")
            else:
                self._send("inexact", reason=flaw)

    def report(self) -> None:
        """Sends all the steps that have been taken."""
        if self._losses:
            first = self._state.step - len(self._losses)
            extras = {
                name: [wire_number(step.get(name, math.nan)) for step in self._measures]
                for name in set().union(*self._measures)
            }
            self._send("metrics", first=first, seconds=self._seconds, loss=self._losses, extras=extras)
        if self._samples:
            self._send("statistics", samples=self._samples)
        self._losses, self._measures, self._samples = [], [], []
        self._reported_at = time.perf_counter()

    def hold(self, step: int) -> None:
        self.table.drop_from(step)
        self.report()
        self._send("held")

    def snapshot(self) -> None:
        """One that is asked for during a validation follows it, or the step's row would lack that."""
        self._owes_snapshot = self._validating
        if not self._validating:
            self.report()
            self._send_files()
            self._send("snapshot_sent", step=self._state.step)

    def end(self, status: str, send_files: bool, to_resume: bool = False) -> None:
        self.report()
        if send_files:
            self._send_files(both=to_resume)
        self._send("ended", status=status, seconds=self._seconds)
        self.ended = True

    def _send_files(self, both: bool = False) -> None:
        if self.setup.send_weights or both:
            self._send_file("weights", self._state.weights_file())
            if self.setup.task.ema is not None:
                self._send_file("weights_ema", self._state.weights_file(averaged=True))
        if self.setup.send_checkpoint or both:
            self._send_file("checkpoint", self._state.checkpoint())

    def _send_file(self, name: str, file: TensorFile) -> None:
        for piece in file.pieces():
            self._send("file", name=name, base64=base64.b64encode(piece).decode())

    def close(self) -> None:
        self.ended = True
        self._work.close()
        self._state.close()
