"""A channel's curve, read and checked."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import Any

from lrlab.design.formula import Formula
from lrlab.design.timeline import MOST_STEPS, Timeline
from lrlab.errors import InputError, under
from lrlab.fields import Json, channel_limit, checked, is_number, refuse, require_keys, typed, whole
from lrlab.registry import CURVES, spelled_out
from lrlab.standalone import curves
from lrlab.standalone.curves import Curve, Length, curve_of

STEPS_CHECKED_AHEAD = 5000

KINDS = {
    name: (getattr(curves, f"{name}_curve"), getattr(curves, kind["stairs"]), kind["has_mirror"])
    for name, kind in CURVES.items()
    if not kind["follows_rate"]
}


def _check_together(fields: Json, steps: int) -> None:
    """What no field shows by itself."""
    if "ramp" in fields:  # Its phases may overlap.
        return
    if (warmup := int(fields.get("warmup", 0))) > steps:
        refuse("warmup", f"at most the run's {steps} steps", warmup)
    if (decay := int(fields.get("decay", 0))) > steps - warmup:
        refuse("decay", f"at most the {steps - warmup} steps that the warmup leaves of the run", decay)
    fall = "fall_ratio" if "fall_ratio" in fields else "phase_ratio"
    if fields.get("phase_ratio", 0) + fields.get(fall, 0) > 1 + 1e-12:
        refuse(fall, "a rise and a fall of at most the whole run together", fields[fall])
    for end in ("start", "peak", "end") if "log" in (fields.get("shape"), fields.get("scale")) else ():
        if fields.get(end) == 0:
            raise InputError(end, "the ends of a logarithmic stretch must be above 0")
    for index, (first, last) in enumerate(pairwise(fields.get("points", [])), 1):
        with under(f"points[{index}]"):
            if int(last["at"]) < int(first["at"]):
                refuse("at", f"step {int(first['at'])} or a later one", int(last["at"]))
            if first["shape"] == "log" and not min(first["value"], last["value"]):
                raise InputError("value", "the ends of a logarithmic stretch must be above 0")


def _past_of(fields: Json, timeline: Timeline) -> list[dict[str, Any]]:
    past: list[dict[str, Any]] = []
    for index, given in enumerate(typed(fields, "past", list, [])):
        with under(f"past[{index}]"):
            part = checked(given, dict, "")
            require_keys(part, ("until", "steps", "curve"))
            until = whole(part, "until", None, past[-1]["until"] + 1 if past else 1, MOST_STEPS)
            steps = whole(part, "steps", None, 1, MOST_STEPS)
            with under("curve"):
                curve = _spelled_out(part.get("curve"), replace(timeline, length=Length(steps, steps)))
                if curve["past"] or CURVES[curve["kind"]]["follows_rate"]:
                    raise InputError("", "an earlier curve can neither have a past nor be a mirror")
        past.append({"until": until, "steps": steps, "curve": curve})
    return past


def _spelled_out(given: object, timeline: Timeline) -> dict[str, Any]:
    fields = {"kind": "constant", "value": given} if is_number(given) else given
    if not isinstance(fields, dict):
        refuse("", "a number or a curve", given)
    own = {key: value for key, value in fields.items() if key != "past"}
    whole = spelled_out(own, CURVES, timeline.in_design)
    whole["past"] = _past_of(fields, timeline)
    _check_together(whole, timeline.length.designed)
    if "expr" in whole:
        with under("expr"):
            whole["expr"] = Formula(whole["expr"])
    return whole


def _highest(curve: Curve, channel: str, length: Length) -> float:
    """Of a sample of its values, each of which is checked: better now than days into a run."""
    highest, limit = 0.0, channel_limit(channel)
    for step in (*range(0, length.steps, math.ceil(length.steps / STEPS_CHECKED_AHEAD)), length.steps - 1):
        try:
            value = curve(step, length)
        except OverflowError:
            value = math.inf
        if not 0 <= value < limit:
            raise InputError("", f"{channel} would be {value} at step {step}, outside [0, {limit})")
        highest = max(highest, value)
    return highest


def read_curve(given: object, channel: str, rate: object, timeline: Timeline) -> tuple[Curve, float]:
    """The curve and its peak. `rate` is the group's `lr`, which has been read already."""
    fields = _spelled_out(given, timeline)
    follows_rate = CURVES[fields["kind"]]["follows_rate"]
    if follows_rate and channel != "momentum":
        raise InputError("kind", "a mirror is only for momentum")
    curve = curve_of(fields, _spelled_out(rate, timeline) if follows_rate else None, KINDS)
    highest = _highest(curve, channel, timeline.length)
    return curve, fields.get("peak", highest)
