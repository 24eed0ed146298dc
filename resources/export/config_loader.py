"""The lines that load an exported JSON or YAML config. Each kind of curve has a block."""

import json
import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import yaml

# if json
with open("schedule.json", encoding="utf-8") as file:
    config = json.load(file)
# end
# if yaml
with open("schedule.yaml", encoding="utf-8") as file:
    config = yaml.safe_load(file)
# end

# if formula
# section formulas
FORMULAS: dict[str, Callable[[int, int], float]] = {}
# end
# end


# if between
def between(shape: str, first: float, last: float, share: float) -> Any:
    if shape == "log":
        return first * (last / first) ** share
    bent = {"cosine": (1 - math.cos(math.pi * share)) / 2, "sqrt": math.sqrt(share), "hold": 0}
    return first + (last - first) * bent.get(shape, share)


# end
def value_at(curve: Any, step: int, total: int, rate: Any) -> Any:
    if not isinstance(curve, dict):
        return curve
    # if curves
    kind = curve["kind"]
    # end
    # if stairs
    if kind in ("one_cycle", "torch_one_cycle", "range", "list", "exponential"):
        step, total = step // curve["every"], math.ceil(total / curve["every"])
    else:
        step -= step % curve["every"]
    # end
    # if mirror
    if kind == "mirror":
        cycles = isinstance(rate, dict) and rate["kind"] in ("one_cycle", "torch_one_cycle", "cyclic")
        levels = curve["high"], curve["low"], curve["high"]
        return value_at({**rate, "levels": levels}, step, total, None) if cycles else curve["high"]
    # end
    # if one_cycle
    if kind == "one_cycle":
        peak, rise = curve["peak"], int(curve["phase_ratio"] * total)
        start, turn, end = curve.get("levels", (peak / curve["start_div"], peak, peak / curve["end_div"]))
        for first, last, length in (start, turn, rise), (turn, start, rise), (start, end, total - 2 * rise):
            if step < length:
                return first + (last - first) * step / max(length - 1, 1)
            step -= length
    # end
    # if torch_one_cycle
    if kind == "torch_one_cycle":
        start, rise = curve["peak"] / curve["div_factor"], curve["pct_start"] * total - 1
        start, turn, end = curve.get("levels", (start, curve["peak"], start / curve["final_div_factor"]))
        returning = [(2 * rise, start)] if curve["three_phase"] else []
        corners = [(0, start), (rise, turn), *returning, (total - 1, end)]
        for (begin, first), (until, last) in pairwise(corners):
            if step <= until:
                share = (step - begin) / (until - begin) if step < until else 1
                return between("cosine" if curve["anneal"] == "cos" else "linear", first, last, share)
    # end
    # if range
    if kind == "range":
        return between(curve["scale"], curve["start"], curve["end"], step / max(total - 1, 1))
    # end
    # if list
    if kind == "list":
        return curve["values"][min(step, len(curve["values"]) - 1)]
    # end
    # if points
    if kind == "points":
        for point, following in pairwise(curve["points"]):
            if point["at"] <= step < following["at"]:
                share = (step - point["at"]) / (following["at"] - point["at"])
                return between(point.get("shape", "linear"), point["value"], following["value"], share)
        return curve["points"][0 if step < curve["points"][0]["at"] else -1]["value"]
    # end
    # if formula
    if kind == "formula":
        return curve["scale"] * FORMULAS[curve["expr"]](step, total)
    # end
    # if exponential
    if kind == "exponential":
        return curve["start"] * curve["gamma"] ** step
    # end
    # if step
    if kind == "step":
        return curve["start"] * curve["gamma"] ** sum(step >= at for at in curve["milestones"])
    # end
    # if restarts
    if kind == "restarts":
        period = curve["period"]
        while curve["mult"] > 1 and step >= period:
            step, period = step - period, period * curve["mult"]
        return between("cosine", curve["peak"], curve["end"], step % period / period)
    # end
    # if cyclic
    if kind == "cyclic":
        base, tip, _ = curve.get("levels", (curve["low"], curve["high"], None))
        cycle, place = divmod(step, curve["up"] + curve["down"])
        share = min(place / curve["up"], 1 - (place - curve["up"]) / curve["down"])
        share *= curve["gamma"] ** step if curve["mode"] == "exp_range" else 1
        return base + (tip - base) * share * (0.5**cycle if curve["mode"] == "triangular2" else 1)
    # end
    # if warmup
    peak, warmup = curve["peak"], curve["warmup"]
    if step < warmup:
        return peak * step / warmup
    # end
    # if linear
    if kind == "linear":
        return peak + (curve["end"] - peak) * (step - warmup) / (total - warmup)
    # end
    # if cosine
    if kind == "cosine":
        return between("cosine", peak, curve["end"], (step - warmup) / (total - warmup))
    # end
    # if polynomial
    if kind == "polynomial":
        return curve["end"] + (peak - curve["end"]) * ((total - step) / (total - warmup)) ** curve["power"]
    # end
    # if inverse_sqrt
    if kind == "inverse_sqrt":
        return peak * math.sqrt(warmup / step)
    # end
    # if wsd
    if kind == "wsd":
        fallen = step - (total - curve["decay"])
        return peak if fallen < 0 else between(curve["shape"], peak, curve["end"], fallen / curve["decay"])
    # end
    raise ValueError(f"these lines cannot work out {curve}")


def values_at(step: int) -> dict[str, dict[str, float]]:
    """Each group's values at an update, counted from 0. Past the end the last ones hold."""
    step, values = min(step, config["steps"] - 1), {}
    for group in config.get("groups", [{"name": "all"}]):
        own = config | group
        channels = [channel for channel in ("lr", "momentum", "beta2", "weight_decay") if channel in own]
        values[own["name"]] = {key: value_at(own[key], step, own["steps"], own["lr"]) for key in channels}
        # if groups
        values[own["name"]]["lr"] *= own.get("lr_scale", 1)
        # end
        # if frozen
        if own.get("frozen") is True or step < own.get("frozen", 0):
            values[own["name"]]["lr"] = 0.0
        # end
    return values
