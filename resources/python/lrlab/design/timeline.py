"""Durations, such as `500`, `"10%"` and `"2ep"`, in the steps of a run."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

from lrlab.errors import InputError
from lrlab.fields import Json, is_number, number, refuse, typed, whole
from lrlab.standalone.curves import Length

MOST_STEPS = 100_000_000
_DURATION = re.compile(r"\s*([0-9.]+(?:[eE][-+]?[0-9]{1,2})?)\s*(%|ep|epochs?|steps?|)\s*")
_NO_EPOCH = "the length of an epoch is not known; pass steps_per_epoch, such as len(loader)"


@dataclass(frozen=True)
class Timeline:
    length: Length
    epoch: Fraction | None
    """In the design's steps."""

    def in_design(self, duration: object, field: str) -> int | Fraction:
        """A share keeps its fraction of a step, which counts once the design is stretched."""
        parts = (
            _DURATION.fullmatch(str(duration)) if isinstance(duration, str) or is_number(duration) else None
        )
        if not parts or parts[1].count(".") > 1 or not parts[1].strip("."):
            refuse(field, 'steps, a share such as "10%" or epochs such as "2ep"', duration)
        amount, unit = Fraction(parts[1]), parts[2]
        if unit == "%":
            share = amount * self.length.designed / 100
            return int(share) if share.denominator == 1 else share
        if unit.startswith("ep"):
            if self.epoch is None:
                raise InputError(field, _NO_EPOCH)
            return math.floor(amount * self.epoch)
        if amount.denominator != 1:
            refuse(field, "a whole number of steps", duration)
        return int(amount)


def _epoch_of(project: Json) -> int | None:
    described, data = typed(project, "described", dict, {}), typed(project, "data", dict, {})
    rows = whole(described, "training_rows", 0)
    if data.get("source") == "spirals":
        rows = 3000
    elif data.get("source") == "fashion-mnist":
        rows = 6000 * (len(typed(data, "classes", list, [])) or 10)
    batches = max(1, rows // whole(data, "batch_size", 64, 1)) if data and rows else 0
    if batches := batches or whole(described, "batches", 0):
        return max(1, batches // whole(project, "accumulate", 1, 1))
    return whole(project, "steps_per_epoch", None, 1) if "steps_per_epoch" in project else None


def read_timeline(project: Json, total_steps: int | None, steps_per_epoch: int | None) -> Timeline:
    given = {"total_steps": total_steps, "steps_per_epoch": steps_per_epoch}
    total, own_epoch = (
        None if given[key] is None else whole(given, key, None, 1, MOST_STEPS) for key in given
    )
    known = own_epoch or _epoch_of(project)
    epoch = Fraction(known) if known else None
    if ("steps" in project) == ("epochs" in project):
        raise InputError("steps", "expected either steps or epochs")
    if "steps" in project:
        designed = whole(project, "steps", None, 1, MOST_STEPS)
    else:
        epochs = Fraction(str(number(project, "epochs")))
        if not epoch and total and epochs:
            epoch = total / epochs
        if not epoch:
            raise InputError("epochs", _NO_EPOCH + ", or total_steps")
        if not 1 <= (designed := math.floor(epochs * epoch)) <= MOST_STEPS:
            raise InputError("epochs", f"expected from 1 to {MOST_STEPS:,} steps, got {designed:,}")
    return Timeline(Length(total or designed, designed), epoch)
