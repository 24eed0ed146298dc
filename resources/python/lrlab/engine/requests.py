"""What `describe`, `start` and `table` carry."""

from collections import deque
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lrlab.errors import InputError, under
from lrlab.fields import Json, channel_limit, checked, is_number, number, require_keys, typed, whole
from lrlab.optim.stages import channels_of, read_optimizers
from lrlab.registry import read_ema

MOST_STEPS = 10_000_000


@dataclass(frozen=True)
class TaskSetup:
    function: str
    weights: Path | None
    seed: int
    accumulate: int
    clip_norm: float | None
    ema: float | None


@dataclass(frozen=True)
class GroupSetup:
    parameters: list[str]
    optimizers: list[dict[str, Any]]
    thaws_at: int
    spare_norms: bool
    lr_scale: float
    curves: dict[str, int]


@dataclass(frozen=True)
class RunSetup:
    run: int
    task: TaskSetup
    steps: int
    groups: list[GroupSetup]
    validate_every: int | None
    statistics_every: int
    send_weights: bool
    send_checkpoint: bool
    resumes_at: int | None
    resumes_from: int
    keep_checkpoints: bool
    validate_first: bool


def read_task(holder: Json, folder: Path) -> TaskSetup:
    """The script that it names is passed over, since the engine runs only the one on its command line."""
    task = typed(holder, "task", dict)
    model = typed(task, "model", dict)
    if "data" in task:
        raise InputError("data", "a python model brings its own loaders, so it takes no data")
    with under("model"):
        if (kind := typed(model, "kind", str)) != "python":
            raise InputError("kind", f'this engine trains only its script, of kind "python", not "{kind}"')
        require_keys(model, ("kind", "script", "function", "weights"))
        function, weights = typed(model, "function", str, "task"), typed(model, "weights", str, "")
    return TaskSetup(
        function,
        folder / weights if weights else None,
        whole(task, "seed", 0),
        whole(task, "accumulate", 1, 1),
        number(task, "clip_norm") if "clip_norm" in task else None,
        read_ema(task),
    )


def _read_group(group: Json) -> GroupSetup:
    given = group.get("optimizer")
    listed = [
        dict(checked(one, dict, "optimizer")) for one in (given if isinstance(given, list) else [given])
    ]
    # It travels in the optimizers, where an engine that lacks it refuses it.
    spares = [one.pop("spare_norms", False) is True for one in listed]
    optimizers = read_optimizers(listed, lambda at, field: whole({field: at}, field))
    names = [checked(name, str, "parameters") for name in typed(group, "parameters", list)]
    curves = typed(group, "curves", dict)
    with under("curves"):
        indices = {channel: whole(curves, channel) for one in optimizers for channel in channels_of(one)}
    return GroupSetup(
        names,
        optimizers,
        whole(group, "thaws_at", 0),
        any(spares),
        number(group, "lr_scale", 1),
        indices,
    )


def read_run(run: Json, folder: Path) -> RunSetup:
    if "probes" in run:
        raise InputError("probes", "a python model cannot be probed")
    steps = whole(run, "steps", None, 1, MOST_STEPS)
    validate_first = "resumes_at" in run and typed(run, "validate_first", bool, False)
    last = steps if validate_first else steps - 1
    resumes_at = whole(run, "resumes_at", None, int(validate_first), last) if "resumes_at" in run else None
    return RunSetup(
        whole(run, "run", None, 1),
        read_task(run, folder),
        steps,
        [_read_group(checked(group, dict, "groups")) for group in typed(run, "groups", list)],
        whole(run, "validate_every") if "validate_every" in run else None,
        whole(run, "statistics_every", 0),
        typed(run, "send_weights", bool, False),
        typed(run, "send_checkpoint", bool, False),
        resumes_at,
        0 if resumes_at is None else whole(run, "resumes_from", 0),
        typed(run, "keep_checkpoints", bool, False),
        validate_first,
    )


class ScheduleTable:
    """The curves' values for the steps that a run has yet to take."""

    def __init__(self, groups: list[GroupSetup], first: int) -> None:
        self._groups, self._first = groups, first
        self._rows: deque[tuple[float, ...]] = deque()

    def __bool__(self) -> bool:
        return bool(self._rows)

    def add(self, table: Json) -> None:
        first, end = whole(table, "first"), self._first + len(self._rows)
        curves = [checked(curve, list, "curves") for curve in typed(table, "curves", list)]
        if first > end:
            raise InputError("first", f"expected a table from step {end} or earlier, got one from {first}")
        for channel, index in sorted({use for group in self._groups for use in group.curves.items()}):
            if index >= len(curves):
                raise InputError("curves", f"a group follows curve {index} and the table has {len(curves)}")
            limit = channel_limit(channel)
            if not all(is_number(value) and 0 <= value < limit for value in curves[index]):
                raise InputError(f"curves[{index}]", f"expected numbers in [0, {limit}) for {channel}")
        if len(set(map(len, curves))) != 1:
            raise InputError("curves", "expected curves of one length")
        self.drop_from(first)
        self._rows.extend(list(zip(*curves, strict=True))[max(0, self._first - first) :])

    def drop_from(self, step: int) -> None:
        while len(self._rows) > max(0, step - self._first):
            self._rows.pop()

    def take(self) -> list[dict[str, float]]:
        """Each group's values at the next step."""
        row = self._rows.popleft()
        self._first += 1
        return [
            {
                key: row[index] * (group.lr_scale if key == "lr" else 1.0)
                for key, index in group.curves.items()
            }
            for group in self._groups
        ]
