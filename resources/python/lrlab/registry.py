"""The kinds of curve and optimizer with their fields, as `lrlab-cli generate registry` prints them."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lrlab.errors import under
from lrlab.fields import Json, checked, choice, is_number, refuse, require_keys

_REGISTRY = json.loads(Path(__file__).with_name("registry.json").read_text(encoding="utf-8"))
CURVES: dict[str, Any] = _REGISTRY["curves"]
OPTIMIZERS: dict[str, Any] = _REGISTRY["optimizers"]
SETTINGS: dict[str, Any] = _REGISTRY["settings"]

InSteps = Callable[[object, str], Any]
"""Takes a duration and its field's name."""


def _number(value: Any, field: Json, name: str) -> Any:
    low, high = field.get("low", -1e308), field.get("high", 1e308)
    is_whole = field["type"] == "whole"
    if (
        not is_number(value)
        or not low <= value <= high
        or value in field.get("not", ())
        or (value % 1 and is_whole)
    ):
        refuse(name, field["expected"], value)
    return int(value) if is_whole else float(value)


def _point(point: object, field: Json, in_steps: InSteps) -> dict[str, Any]:
    require_keys(given := checked(point, dict, ""), ("at", "value", "shape"))
    return {
        "at": in_steps(given.get("at"), "at"),
        "value": _number(given.get("value"), {**field, "expected": "a number of at least 0"}, "value"),
        "shape": choice(given, "shape", field["choices"], "linear"),
    }


def _value(value: Any, field: Json, name: str, in_steps: InSteps) -> Any:
    kind = field["type"]
    if kind in ("flag", "text"):
        return checked(value, bool, name) if kind == "flag" else checked(value, str, name)
    if kind == "choice":
        return choice({name: value}, name, field["choices"])
    if kind == "duration":
        if (steps := in_steps(value, name)) < field.get("low", 0):
            refuse(name, "at least 1 step", value)
        return steps
    if kind in ("number", "whole"):
        return _number(value, field, name)
    if not isinstance(value, list) or not field.get("fewest", 0) <= len(value) <= field.get(
        "most", len(value)
    ):
        refuse(name, field["expected"], value)
    if kind == "durations":
        return [in_steps(one, name) for one in value]
    if kind == "numbers":
        return [_number(one, field, name) for one in value]
    points = []
    for index, one in enumerate(value):
        with under(f"{name}[{index}]"):
            points.append(_point(one, field, in_steps))
    return points


def spelled_out(given: Json, kinds: Json, in_steps: InSteps) -> dict[str, Any]:
    """An entry of `kinds`, checked, with its defaults, and with its durations in steps."""
    kind = choice(given, "kind", kinds)
    fields = kinds[kind]["fields"]
    require_keys(given, ("kind", *fields))
    return {"kind": kind} | {
        name: _value(given.get(name, field.get("default")), field, name, in_steps)
        for name, field in fields.items()
        if name in given or "default" in field or field.get("required")
    }


def read_ema(settings: Json) -> float | None:
    """The decay of the weights' average; None for no average."""
    return float(_number(settings["ema"], SETTINGS["ema"], "ema")) if "ema" in settings else None
