"""A channel's curve, with its stairs."""

import math
from collections.abc import Callable
from typing import NamedTuple

from lrlab.design import curve_kinds as kinds
from lrlab.design.curve_kinds import Curve, Layout
from lrlab.design.timeline import Timeline
from lrlab.errors import InputError
from lrlab.fields import Json, channel_limit, choice, is_number, number, refuse, require_keys

STEPS_CHECKED_AHEAD = 5000


class CurveKind(NamedTuple):
    build: Callable[[Json, Layout], Curve]
    fields: str
    laid_out: bool = False
    """Under `every` it spans the stairs. Other kinds are sampled at each stair's first step."""
    has_mirror: bool = False


CURVE_KINDS = {
    "one_cycle": CurveKind(kinds.one_cycle, "peak phase_ratio start_div end_div", True, True),
    "torch_one_cycle": CurveKind(
        kinds.torch_one_cycle, "peak pct_start div_factor final_div_factor anneal three_phase", True, True
    ),
    "cyclic": CurveKind(kinds.cyclic, "low high up down mode gamma", has_mirror=True),
    "restarts": CurveKind(kinds.restarts, "peak end period mult"),
    "range": CurveKind(kinds.ranged, "start end scale", True),
    "list": CurveKind(kinds.listed, "values", True),
    "points": CurveKind(kinds.points, "points"),
    "formula": CurveKind(kinds.formula, "expr scale"),
    "exponential": CurveKind(kinds.exponential, "start gamma", True),
    "step": CurveKind(kinds.stepped, "start gamma milestones"),
    "linear": CurveKind(kinds.warmed_up, "peak warmup end"),
    "cosine": CurveKind(kinds.warmed_up, "peak warmup end"),
    "polynomial": CurveKind(kinds.warmed_up, "peak warmup end power"),
    "inverse_sqrt": CurveKind(kinds.warmed_up, "peak warmup"),
    "wsd": CurveKind(kinds.warmed_up, "peak warmup decay end shape"),
    "constant": CurveKind(kinds.constant, "value"),
}


def _stair_lengths(fields: Json, timeline: Timeline) -> tuple[int, int]:
    """In the design and in the run. A curve with no stairs gets none by being stretched."""
    every = fields.get("every", 1)
    stretched, designed = timeline.period(every, "every"), timeline.in_design(every, "every")
    return designed, 1 if designed == 1 else stretched


def _build(fields: Json, timeline: Timeline, mirrored: tuple[float, float] | None = None) -> Curve:
    kind = CURVE_KINDS[fields["kind"]]
    require_keys(fields, ("kind", "every", *kind.fields.split()))
    designed, every = _stair_lengths(fields, timeline)
    if not kind.laid_out:
        sampled = kind.build(fields, Layout(timeline, timeline.steps, timeline.designed, mirrored))
        return lambda step: sampled(step - step % every)
    stairs = math.ceil(timeline.steps / every), math.ceil(timeline.designed / designed)
    laid_out = kind.build(fields, Layout(timeline, *stairs, mirrored))
    return lambda step: laid_out(step // every)


def _mirror(fields: Json, rate: object, timeline: Timeline) -> Curve:
    require_keys(fields, ("kind", "every", "low", "high"))
    low, high = number(fields, "low", 0.85), number(fields, "high", 0.95)
    if not isinstance(rate, dict) or not CURVE_KINDS[rate["kind"]].has_mirror:
        return lambda step: high
    following, (_, every) = _build(rate, timeline, (high, low)), _stair_lengths(fields, timeline)
    return lambda step: following(step - step % every)


def read_curve(given: object, channel: str, rate: object, timeline: Timeline) -> Curve:
    """`rate` is the group's `lr`, which has been read already."""
    fields = {"kind": "constant", "value": given} if is_number(given) else given
    if not isinstance(fields, dict):
        refuse("", "a number or a curve", given)
    if choice(fields, "kind", [*CURVE_KINDS, "mirror"]) != "mirror":
        unchecked = _build(fields, timeline)
    elif channel == "momentum":
        unchecked = _mirror(fields, rate, timeline)
    else:
        raise InputError("kind", "a mirror is only for momentum")
    limit = channel_limit(channel)

    def curve(step: int) -> float:
        try:
            value = unchecked(min(step, timeline.steps - 1))
        except OverflowError:
            value = math.inf
        if not 0 <= value < limit:
            raise InputError("", f"{channel} would be {value} at step {step}, outside [0, {limit})")
        return value

    # Better now than days into a run.
    for step in (
        *range(0, timeline.steps, math.ceil(timeline.steps / STEPS_CHECKED_AHEAD)),
        timeline.steps - 1,
    ):
        curve(step)
    return curve
