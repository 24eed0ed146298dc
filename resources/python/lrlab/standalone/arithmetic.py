"""For formulas. Python raises where lrlab passes through infinity, as min(1, 1 / t) does at step 0."""

import math
from collections.abc import Callable


def divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def raised(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError):
        if base < 0 and exponent % 1:
            return math.nan
        return math.copysign(math.inf, base if exponent % 2 == 1 else 1)


def anywhere(function: Callable[[float], float], x: float) -> float:
    """`function` of `x`, also outside its domain."""
    try:
        return function(x)
    except OverflowError:
        return math.inf
    except ValueError:
        return -math.inf if x == 0 else math.nan


def whole(rounding: Callable[[float], int], x: float) -> float:
    return float(rounding(x)) if math.isfinite(x) else x


def mod(a: float, b: float) -> float:
    return a - b * whole(math.floor, divide(a, b))
