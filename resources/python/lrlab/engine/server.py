"""Answers requests, and between them gives each run its turn."""

import base64
import binascii
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from lrlab.engine.checkpoints import KeptCheckpoints
from lrlab.engine.device import DeviceChoice, cache_budget
from lrlab.engine.problem import Problem
from lrlab.engine.requests import read_run, read_task
from lrlab.engine.run import Run
from lrlab.engine.run_state import RunState
from lrlab.engine.script import Script
from lrlab.engine.streams import Streams
from lrlab.engine.tensor_files import TensorFile, parse_tensor_file
from lrlab.engine.watchdog import Watchdog
from lrlab.errors import InputError, under
from lrlab.fields import Json, checked, choice, typed, whole

CAPABILITIES = (
    *("describe", "pause", "steer", "many_runs", "weights", "switches"),
    *("checkpoints", "statistics", "hold", "kept_checkpoints", "snapshots"),
)
REQUESTS = ("describe", "start", "table", "hold", "pause", "snapshot", "cancel", "file")
# A change of turn copies the weights twice, so it should not come at every step.
TURN_SECONDS = 0.25
# A cancel waits this long for the user's function, before it is answered from another thread.
PATIENCE_SECONDS = 2.0


def _run_of(request: Any) -> int:
    run = request.get("run") if isinstance(request, dict) else None
    return run if type(run) is int and 0 < run < 2**63 else 0


def _parts_of(request: Any) -> list[Any]:
    """Each run of a `start`, as a request of its own."""
    runs = request.get("runs") if isinstance(request, dict) and request.get("type") == "start" else None
    if isinstance(runs, list):
        return [{**run, "type": "start"} if isinstance(run, dict) else run for run in runs]
    return [request]


def _runs_asked(requests: list[Any], kind: str) -> set[int]:
    return {_run_of(one) for one in requests if _run_of(one) and one.get("type") == kind}


class Server:
    def __init__(self, streams: Streams, script: Path, device: DeviceChoice) -> None:
        self._streams, self._script, self._device = streams, Script(script), device
        # The script runs in its own folder, but a request's paths start here.
        self._folder = Path.cwd()
        self._budget = cache_budget()
        self._kept = KeptCheckpoints(self._budget)
        self._problems: dict[str, Problem] = {}
        self._runs: dict[int, Run] = {}
        self._uploads: dict[int, bytearray] = {}
        self._in_hand: list[Any] = []
        self._stopped_early: set[int] = set()

    def serve(self) -> None:
        self._streams.send(
            "hello",
            protocol=1,
            engine=f"lrlab for Python, PyTorch {torch.__version__}",
            device=str(self._device.device),
            device_name=self._device.name,
            device_note=self._device.note,
            capabilities=CAPABILITIES,
            lanes=1,
            memory=self._device.free_memory(),
        )
        self._streams.listen()
        watchdog = Watchdog(lambda run: run in _runs_asked(self._streams.waiting(), "cancel"))
        while True:
            self._answer_requests(wait=not any(run.can_advance() for run in self._runs.values()))
            for run in list(self._runs.values()):
                deadline = time.perf_counter() + TURN_SECONDS
                while run.can_advance() and time.perf_counter() < deadline:
                    with self._guarded(run.setup.run):
                        if not watchdog.advance(run):
                            # A generator that was interrupted gives no more, so such a task is made anew.
                            self._problems = {
                                name: one
                                for name, one in self._problems.items()
                                if not one.training.only_pass
                            }
                    self._answer_requests(wait=False)

    def _answer_requests(self, wait: bool) -> None:
        while self._streams.has_request(wait):
            wait, self._in_hand = False, _parts_of(self._streams.take())
            while self._in_hand:
                with self._guarded(_run_of(self._in_hand[0])):
                    self._answer(self._in_hand[0])
                del self._in_hand[0]

    @contextmanager
    def _guarded(self, number: int) -> Iterator[None]:
        """Whatever is raised, `sys.exit` included, ends only that run. A run that has ended is dropped."""
        try:
            yield
        except BaseException as error:
            if run := self._runs.get(number):
                run.report()
                run.ended = True
            self._uploads.pop(number, None)
            if number not in self._stopped_early:
                self._streams.send("failed", run=number, **self._script.failure(error))
        if number in self._runs and self._runs[number].ended:
            self._runs.pop(number).close()

    def _answer(self, request: Any) -> None:
        if isinstance(request, InputError):
            raise request
        kind = choice(checked(request, dict, "request"), "type", REQUESTS)
        number = whole(request, "run", None, 1)
        if kind == "describe":
            function = read_task(request, self._folder).function
            with self._answering_cancels():
                description = self._problem(function).describe()
            self._streams.send("described", run=number, **description)
        elif kind == "start":
            self._start(number, request)
        elif kind == "file":
            self._receive_piece(number, request)
        # A run can end while a request for it is on its way.
        elif run := self._runs.get(number):
            self._steer(run, kind, request)

    def _steer(self, run: Run, kind: str, request: Json) -> None:
        if kind == "table":
            run.table.add(request)
        elif kind == "hold":
            run.hold(whole(request, "step"))
        elif kind == "pause":
            run.paused = typed(request, "paused", bool)
            run.report()
        elif kind == "snapshot":
            run.snapshot()
        else:
            run.end(
                "stopped", typed(request, "send_files", bool, True), typed(request, "to_resume", bool, False)
            )

    def _receive_piece(self, number: int, request: Json) -> None:
        try:
            piece = base64.b64decode(typed(request, "base64", str))
        except binascii.Error as error:
            raise InputError("base64", str(error)) from None
        if typed(request, "name", str) == "checkpoint":
            self._uploads.setdefault(number, bytearray()).extend(piece)

    def _problem(self, function: str) -> Problem:
        if function not in self._problems:
            self._problems[function] = Problem(self._script, function, self._device.device, self._budget)
        return self._problems[function]

    def _start(self, number: int, request: Json) -> None:
        upload = self._uploads.pop(number, bytearray())
        if number in self._stopped_early:
            return
        if number in self._runs:
            raise InputError("run", f"run {number} was started twice")
        setup = read_run(request, self._folder)
        checkpoint: TensorFile | None = None
        if setup.resumes_from:
            checkpoint = self._kept.find(setup.resumes_from, setup.resumes_at or 0)
        elif setup.resumes_at is not None:
            with under("checkpoint"):
                checkpoint = parse_tensor_file(upload)
        with self._answering_cancels():
            state = RunState(self._problem(setup.task.function), setup, checkpoint)
        # Even for a run that was stopped meanwhile, since the client takes it to have inherited them.
        if setup.keep_checkpoints:
            self._kept.hand_to(setup, state.weights_file().size())
        self._runs[number] = Run(setup, state, self._kept, self._streams)
        self._runs[number].ended = number in self._stopped_early

    @contextmanager
    def _answering_cancels(self) -> Iterator[None]:
        """For while the user's function runs, which may take minutes. A run not yet begun has no files."""
        over = threading.Event()

        def watch() -> None:
            while not over.wait(PATIENCE_SECONDS):
                requests = self._in_hand + [
                    part for one in self._streams.waiting() for part in _parts_of(one)
                ]
                for number in _runs_asked(requests, "cancel") & _runs_asked(requests, "start"):
                    if number not in self._stopped_early:
                        self._stopped_early.add(number)
                        self._streams.send("ended", run=number, status="stopped")
                for request in requests:
                    if (number := _run_of(request)) in self._runs and request.get("type") == "cancel":
                        with self._guarded(number):
                            self._answer(request)

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            over.set()
            watcher.join()
