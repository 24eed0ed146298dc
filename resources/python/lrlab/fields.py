"""Checked values from parsed JSON."""

import json
import math
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn, TypeVar

from lrlab.errors import InputError, unknown_name

Json = Mapping[str, Any]
T = TypeVar("T")

CHANNELS = ("lr", "momentum", "beta2", "weight_decay")
_WORDS: dict[type, str] = {bool: "true or false", str: "text", list: "a list", dict: "an object"}


def refuse(field: str, expected: str, value: object) -> NoReturn:
    if value is None:
        raise InputError(field, f"missing; expected {expected}")
    raise InputError(field, f"expected {expected}, got {json.dumps(value, default=str)[:80]}")


def checked(value: object, kind: type[T], field: str) -> T:
    if not isinstance(value, kind):
        refuse(field, _WORDS[kind], value)
    return value


def typed(holder: Json, key: str, kind: type[T], default: T | None = None) -> T:
    return checked(holder.get(key, default), kind, key)


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e308


def number(holder: Json, key: str, default: float | None = None, low: float = 0) -> float:
    value = holder.get(key, default)
    if not is_number(value) or value < low:
        refuse(key, "a number" if low == -math.inf else f"a number of at least {low}", value)
    return float(value)


def whole(holder: Json, key: str, default: int | None = None, low: int = 0, high: int = 2**63 - 1) -> int:
    value = holder.get(key, default)
    if not is_number(value) or value != int(value) or not low <= value <= high:
        bounds = f"of at least {low}" if high == 2**63 - 1 else f"from {low} to {high}"
        refuse(key, f"a whole number {bounds}", value)
    return int(value)


def choice(holder: Json, key: str, choices: Iterable[str], default: str | None = None) -> str:
    value = typed(holder, key, str, default)
    if value not in choices:
        raise InputError(key, unknown_name("kind" if key == "kind" else "choice", value, choices))
    return value


def require_keys(holder: Json, known: Iterable[str]) -> None:
    known = list(known)
    for key in holder:
        if key not in known:
            raise InputError(str(key), unknown_name("key", key, known))


def channel_limit(channel: str) -> float:
    """A channel's values are from 0 to just under this."""
    return 1 if channel in ("momentum", "beta2") else math.inf
