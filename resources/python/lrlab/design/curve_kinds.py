"""Each kind of curve, as a function from its fields to its value at a step."""

import math
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass

from lrlab.design.formula import Formula
from lrlab.design.timeline import Timeline
from lrlab.errors import InputError, under
from lrlab.fields import Json, checked, choice, number, refuse, require_keys, typed, whole

Curve = Callable[[int], float]
SHAPES = ("linear", "cosine", "log", "sqrt", "hold")


@dataclass(frozen=True)
class Layout:
    timeline: Timeline
    steps: int
    """Stairs, for a kind that is laid out over those."""
    designed: int
    mirrored: tuple[float, float] | None = None
    """For a mirror, the levels in place of a cycle's start and turn."""


def _shaped(shape: str, first: float, last: float, share: float) -> float:
    if shape == "hold" or share == 0:
        return first
    if shape == "log":
        return first * math.pow(last / first, share)
    if shape == "cosine":
        return last + (first - last) * (1 + math.cos(math.pi * share)) / 2
    return first + (last - first) * (math.sqrt(share) if shape == "sqrt" else share)


def _positive(fields: Json, key: str, default: float | None = None) -> float:
    if not (value := number(fields, key, default)):
        refuse(key, "a number above 0", value)
    return value


def _share(fields: Json, key: str, default: float, most: float) -> float:
    if (value := number(fields, key, default)) > most:
        refuse(key, f"a number from 0 to {most}", value)
    return value


def _levels(layout: Layout, start: float, turn: float, end: float) -> tuple[float, float, float]:
    return (*layout.mirrored, layout.mirrored[0]) if layout.mirrored else (start, turn, end)


def one_cycle(fields: Json, layout: Layout) -> Curve:
    peak, rise = number(fields, "peak"), int(_share(fields, "phase_ratio", 0.45, 0.5) * layout.steps)
    low, last = peak / _positive(fields, "start_div", 10), peak / _positive(fields, "end_div", 100)
    start, turn, end = _levels(layout, low, peak, last)
    phases = (start, turn, rise), (turn, start, rise), (start, end, layout.steps - 2 * rise)

    def value(step: int) -> float:
        phase = min(step // rise, 2) if rise else 2
        (first, last, length), place = phases[phase], step - phase * rise
        return last if 0 < place == length - 1 else _shaped("linear", first, last, place / max(length - 1, 1))

    return value


def torch_one_cycle(fields: Json, layout: Layout) -> Curve:
    peak, rise = number(fields, "peak"), _share(fields, "pct_start", 0.3, 1) * layout.steps
    low = peak / _positive(fields, "div_factor", 25)
    start, turn, end = _levels(layout, low, peak, low / _positive(fields, "final_div_factor", 1e4))
    shape = "cosine" if choice(fields, "anneal", ("cos", "linear"), "cos") == "cos" else "linear"
    returning = [(2 * rise - 2, start)] if typed(fields, "three_phase", bool, False) else []
    corners = [(0.0, start), (rise - 1, turn), *returning, (layout.steps - 1, end)]

    def value(step: int) -> float:
        phase = next(index for index in range(1, len(corners)) if step <= corners[index][0])
        (begin, first), (until, last) = corners[phase - 1 : phase + 1]
        return last if step == until else _shaped(shape, first, last, (step - begin) / (until - begin))

    return value


def cyclic(fields: Json, layout: Layout) -> Curve:
    base, tip, _ = _levels(layout, number(fields, "low"), number(fields, "high"), 0)
    up = layout.timeline.period(fields.get("up"), "up")
    down = layout.timeline.period(fields["down"], "down") if "down" in fields else up
    mode = choice(fields, "mode", ("triangular", "triangular2", "exp_range"), "triangular")
    gamma = math.pow(number(fields, "gamma", 1), layout.designed / layout.steps) if mode == "exp_range" else 1

    def value(step: int) -> float:
        cycle, place = divmod(step, up + down)
        share = place / up if place <= up else (up + down - place) / down
        share *= math.pow(0.5, cycle) if mode == "triangular2" else math.pow(gamma, step)
        return tip if share == 1 else base + (tip - base) * share

    return value


def restarts(fields: Json, layout: Layout) -> Curve:
    peak, end, mult = number(fields, "peak"), number(fields, "end", 0), whole(fields, "mult", 1, 1)
    first = layout.timeline.period(fields.get("period"), "period")

    def value(step: int) -> float:
        period = first
        while mult > 1 and step >= period:
            step, period = step - period, period * mult
        return _shaped("cosine", peak, end, step % period / period)

    return value


def ranged(fields: Json, layout: Layout) -> Curve:
    shape = choice(fields, "scale", ("log", "linear"), "log")
    level = _positive if shape == "log" else number
    start, end, last = level(fields, "start", 1e-7), level(fields, "end", 1), max(layout.steps - 1, 1)
    return lambda step: end if step == last else _shaped(shape, start, end, step / last)


def listed(fields: Json, layout: Layout) -> Curve:
    values = [number({"values": value}, "values") for value in typed(fields, "values", list)]
    if not values:
        refuse("values", "at least one number", values)
    return lambda step: values[min(step * layout.designed // layout.steps, len(values) - 1)]


def points(fields: Json, layout: Layout) -> Curve:
    places: list[int] = []
    levels: list[float] = []
    shapes: list[str] = []
    for index, point in enumerate(typed(fields, "points", list)):
        with under(f"points[{index}]"):
            require_keys(checked(point, dict, ""), ("at", "value", "shape"))
            places.append(layout.timeline.position(point.get("at"), "at"))
            if index and places[-1] < places[-2]:
                refuse("at", f"step {places[-2]} or a later one", point["at"])
            levels.append(number(point, "value"))
            if shapes[-1:] == ["log"] and not min(levels[-2:]):
                raise InputError("value", "the ends of a logarithmic stretch must be above 0")
            shapes.append(choice(point, "shape", SHAPES, "linear"))
    if not places:
        refuse("points", "at least one point", [])

    def value(step: int) -> float:
        after = bisect_right(places, step)
        if after in (0, len(places)):
            return levels[max(after - 1, 0)]
        share = (step - places[after - 1]) / (places[after] - places[after - 1])
        return _shaped(shapes[after - 1], levels[after - 1], levels[after], share)

    return value


def formula(fields: Json, layout: Layout) -> Curve:
    text, scale = typed(fields, "expr", str), number(fields, "scale", 1)
    with under("expr"):
        parsed = Formula(text)
    return lambda step: scale * parsed(step, layout.steps)


def exponential(fields: Json, layout: Layout) -> Curve:
    start, gamma = number(fields, "start"), number(fields, "gamma")
    return lambda step: start * math.pow(gamma, step * layout.designed / layout.steps)


def stepped(fields: Json, layout: Layout) -> Curve:
    start, gamma = number(fields, "start"), number(fields, "gamma", 0.1)
    places = sorted(layout.timeline.position(one, "milestones") for one in typed(fields, "milestones", list))
    return lambda step: start * math.pow(gamma, bisect_right(places, step))


def warmed_up(fields: Json, layout: Layout) -> Curve:
    kind, total, timeline = fields["kind"], layout.steps, layout.timeline
    peak, end, power = number(fields, "peak"), number(fields, "end", 0), number(fields, "power", 1)
    if kind == "inverse_sqrt":
        warmup = timeline.period(fields.get("warmup"), "warmup")
    else:
        warmup = timeline.position(fields.get("warmup", 0), "warmup")
    if warmup > total:
        refuse("warmup", f"at most the run's {total} steps", warmup)
    falling = timeline.position(fields.get("decay"), "decay") if kind == "wsd" else total - warmup
    if falling > total - warmup:
        refuse("decay", f"at most the {total - warmup} steps that the warmup leaves of the run", falling)
    shape = "cosine" if kind == "cosine" else choice(fields, "shape", SHAPES, "linear")
    if shape == "log" and not min(peak, end):
        raise InputError("end", "the ends of a logarithmic stretch must be above 0")

    def value(step: int) -> float:
        if step < warmup:
            return peak * (step / warmup)
        if kind == "inverse_sqrt":
            return peak * math.sqrt(warmup / step)
        if step <= total - falling:
            return peak
        share = (step - (total - falling)) / falling
        if kind == "polynomial":
            return end + (peak - end) * math.pow(1 - share, power)
        return _shaped(shape, peak, end, share)

    return value


def constant(fields: Json, layout: Layout) -> Curve:
    level = number(fields, "value")
    return lambda step: level
