"""Each kind of curve, as `KIND_curve(step, length, its fields)`. Durations are in the design's steps."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple


class Length(NamedTuple):
    """A run of `steps` updates, to which a design of `designed` is stretched."""

    steps: int
    designed: int

    def place(self, at: Any) -> int:
        return int(at * self.steps // self.designed)


Curve = Callable[[int, Length], float]
Levels = tuple[float, float, float] | None


def period_in(length: Length, steps: Any) -> int:
    """Rounded up, or the run would end on the start of one more."""
    return -length.place(-int(steps))


def stair_in(length: Length, every: Any) -> int:
    """A curve with no stairs gets none by being stretched."""
    return period_in(length, every) if every >= 2 else 1


def laid_out(curve: Curve, every: Any, step: int, length: Length) -> float:
    """The curve with one of its steps to a stair."""
    stair = stair_in(length, every)
    return curve(step // stair, Length(-(-length.steps // stair), -(-length.designed // int(every))))


def sampled(curve: Curve, every: Any, step: int, length: Length) -> float:
    """The curve at the first step of each stair."""
    return curve(step - step % stair_in(length, every), length)


def after_past(past: Sequence[tuple[int, int, Curve]], curve: Curve, step: int, length: Length) -> float:
    """Each earlier curve lasts until its step, and is laid out for the run's length as it then was."""
    for until, steps, earlier in past:
        if step < length.place(until):
            own = Length(max(1, length.place(steps)), steps)
            return earlier(min(step, own.steps - 1), own)
    return curve(step, length)


def between(shape: str, first: float, last: float, share: float) -> float:
    if share == 0 or shape == "hold":
        return first
    if shape in ("cosine", "cos"):
        return last + (first - last) * (1 + math.cos(math.pi * share)) / 2
    if shape == "log":
        return first * math.pow(last / first, share)
    share = math.sqrt(share) if shape == "sqrt" else share
    return first + (last - first) * share


def evenly_spaced(first: float, last: float, count: int, index: int) -> float:
    """Value `index` of `count`, both ends included."""
    return last if 0 < index == count - 1 else first + (last - first) * (index / max(count - 1, 1))


def constant_curve(step: int, length: Length, value: float) -> float:
    return value


def one_cycle_curve(
    step: int,
    length: Length,
    peak: float,
    phase_ratio: float,
    start_div: float,
    end_div: float,
    fall_ratio: float | None = None,
    levels: Levels = None,
) -> float:
    """Smith's policy (arXiv:1803.09820). A mirror gives its own start, turn and end as `levels`."""
    start, turn, end = levels or (peak / start_div, peak, peak / end_div)
    rise = int(phase_ratio * length.steps)
    fall = rise if fall_ratio is None else int(fall_ratio * length.steps)
    if step < rise:
        return evenly_spaced(start, turn, rise, step)
    if step < rise + fall:
        return evenly_spaced(turn, start, fall, step - rise)
    return evenly_spaced(start, end, length.steps - rise - fall, step - rise - fall)


def torch_one_cycle_curve(
    step: int,
    length: Length,
    peak: float,
    pct_start: float,
    div_factor: float,
    final_div_factor: float,
    anneal: str,
    three_phase: bool,
    levels: Levels = None,
) -> float:
    """The values of OneCycleLR. A mirror gives its own start, turn and end as `levels`."""
    start, turn, end = levels or (peak / div_factor, peak, peak / div_factor / final_div_factor)
    rise = pct_start * length.steps
    returning = [(2 * rise - 2, start)] if three_phase else []
    corners = [(0.0, start), (rise - 1, turn), *returning, (length.steps - 1, end)]
    (begin, first), (until, last) = next(phase for phase in pairwise(corners) if step <= phase[1][0])
    return last if step == until else between(anneal, first, last, (step - begin) / (until - begin))


def cyclic_curve(
    step: int,
    length: Length,
    low: float,
    high: float,
    up: Any,
    mode: str,
    gamma: float,
    down: Any = None,
    levels: Levels = None,
) -> float:
    """Triangles, as CyclicLR's. A mirror gives its own base and tip as `levels`."""
    base, tip, _ = levels or (low, high, low)
    rise, fall = period_in(length, up), period_in(length, up if down is None else down)
    cycle, place = divmod(step, rise + fall)
    share = place / rise if place <= rise else (rise + fall - place) / fall
    if mode == "triangular2":
        share *= math.pow(0.5, cycle)
    elif mode == "exp_range":
        share *= math.pow(gamma, step * length.designed / length.steps)
    return tip if share == 1 else base + (tip - base) * share


def restarts_curve(step: int, length: Length, peak: float, end: float, period: Any, mult: int) -> float:
    """Half a cosine over and over, each `mult` times as long as the last."""
    span = period_in(length, period)
    while mult > 1 and step >= span:
        step, span = step - span, span * mult
    return between("cosine", peak, end, step % span / span)


def range_curve(step: int, length: Length, start: float, end: float, scale: str) -> float:
    if scale == "linear":
        return evenly_spaced(start, end, length.steps, step)
    share = evenly_spaced(0, 1, length.steps, step)
    return math.pow(start, 1 - share) * math.pow(end, share)


def list_curve(step: int, length: Length, values: Sequence[float]) -> float:
    return values[min(step * length.designed // length.steps, len(values) - 1)]


def points_curve(step: int, length: Length, points: Sequence[dict[str, Any]]) -> float:
    after = bisect_right(points, step, key=lambda point: length.place(point["at"]))
    if after in (0, len(points)):
        return float(points[max(after - 1, 0)]["value"])
    first, last = points[after - 1 : after + 1]
    begin, until = length.place(first["at"]), length.place(last["at"])
    return between(
        first.get("shape", "linear"), first["value"], last["value"], (step - begin) / (until - begin)
    )


def formula_curve(step: int, length: Length, expr: Callable[[int, int], float], scale: float) -> float:
    return scale * expr(step, length.steps)


def exponential_curve(step: int, length: Length, start: float, gamma: float) -> float:
    return start * math.pow(gamma, step * length.designed / length.steps)


def step_curve(step: int, length: Length, start: float, gamma: float, milestones: Sequence[Any]) -> float:
    return start * math.pow(gamma, sum(step >= length.place(at) for at in milestones))


def warmed_up(step: int, length: Length, peak: float, warmup: Any, fall: Callable[[float], float]) -> float:
    """Rises from 0 to `peak`. Then `fall` gets the share of the rest that has passed."""
    rise = length.place(warmup)
    return peak * (step / rise) if step < rise else fall((step - rise) / (length.steps - rise))


def linear_curve(step: int, length: Length, peak: float, warmup: Any, end: float) -> float:
    return warmed_up(step, length, peak, warmup, partial(between, "linear", peak, end))


def cosine_curve(step: int, length: Length, peak: float, warmup: Any, end: float) -> float:
    return warmed_up(step, length, peak, warmup, partial(between, "cosine", peak, end))


def polynomial_curve(step: int, length: Length, peak: float, warmup: Any, end: float, power: float) -> float:
    def fall(share: float) -> float:
        return end + (peak - end) * math.pow(1 - share, power) if share else peak

    return warmed_up(step, length, peak, warmup, fall)


def inverse_sqrt_curve(step: int, length: Length, peak: float, warmup: Any) -> float:
    rise = period_in(length, warmup)
    return peak * (step / rise if step < rise else math.sqrt(rise / step))


def wsd_curve(
    step: int, length: Length, peak: float, warmup: Any, decay: Any, end: float, shape: str
) -> float:
    """Rises from 0 to `peak`, stays, and falls to `end` over the last `decay` steps."""
    fall = length.place(decay)
    if step <= length.steps - fall:
        return warmed_up(step, length, peak, warmup, lambda _: peak)
    return between(shape, peak, end, (step - (length.steps - fall)) / fall)


def ramped_curve(
    step: int,
    length: Length,
    peak: float,
    warmup: Any,
    start: float,
    shape: str,
    end: float,
    tail: Any,
    ramp: str,
    power: float,
    cycles: int,
    fall_every: Any,
    decay: Any = None,
) -> float:
    """Rises from `start`, holds `peak`, falls over `decay` steps and rests at `end` for the `tail`."""
    rise, last = length.place(warmup), max(0, length.steps - length.place(tail))
    first = min(rise, last) if decay is None else max(0, last - length.place(decay))
    stair = step - step % stair_in(length, fall_every)
    share = cycles * (max(0, stair - first) / max(1, last - first)) % 1
    left = between(shape, 1, 0, 2 - 2 * math.pow(0.5, share) if shape == "halving" else share)
    fallen = end if stair >= last else end + (peak - end) * math.pow(left, power) if share else peak
    if step >= rise:
        return fallen
    return start + ((fallen if ramp == "to_fall" else peak) - start) * ((step + (ramp == "ahead")) / rise)


def curve_of(fields: Any, rate: Any, kinds: dict[str, Any]) -> Curve:
    """A config's curve. `kinds` has each kind's function, its way of stairs, and if it has a mirror."""
    if not isinstance(fields, dict):
        return partial(constant_curve, value=fields)
    # if past
    if fields.get("past"):
        past = [
            (part["until"], part["steps"], curve_of(part["curve"], None, kinds)) for part in fields["past"]
        ]
        return partial(after_past, past, curve_of(fields | {"past": []}, rate, kinds))
    # end
    # if mirror
    if fields["kind"] == "mirror":
        if not isinstance(rate, dict) or not kinds[rate["kind"]][2]:
            return partial(constant_curve, value=fields["high"])
        levels = fields["high"], fields["low"], fields["high"]
        return partial(sampled, curve_of(rate | {"levels": levels, "past": []}, None, kinds), fields["every"])
    # end
    function, stairs, _ = kinds[fields["kind"]]
    own = {key: value for key, value in fields.items() if key not in ("kind", "every", "past")}
    return partial(stairs, partial(function, **own), fields.get("every", 1))
