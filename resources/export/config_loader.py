"""The lines that load an exported JSON or YAML config."""

import json
from collections.abc import Callable
from typing import Any

import yaml

from lrlab.standalone.curves import Length, curve_of, formula_curve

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


def translated_curve(step: int, length: Length, expr: str, scale: float) -> float:
    return formula_curve(step, length, FORMULAS[expr], scale)


# end
# section kinds
KINDS: dict[str, Any] = {}
# end


def values_at(step: int) -> dict[str, dict[str, float]]:
    """Each group's values at an update, counted from 0. Past the end the last ones hold."""
    step, length, values = min(step, config["steps"] - 1), Length(config["steps"], config["steps"]), {}
    for group in config.get("groups", [{"name": "all"}]):
        own = config | group
        channels = [channel for channel in ("lr", "momentum", "beta2", "weight_decay") if channel in own]
        values[own["name"]] = {key: curve_of(own[key], own["lr"], KINDS)(step, length) for key in channels}
        # if groups
        values[own["name"]]["lr"] *= own.get("lr_scale", 1) * own.get("layer_decay", 1) ** own.get("depth", 0)
        # end
        # if frozen
        if own.get("frozen") is True or step < own.get("frozen", 0):
            values[own["name"]]["lr"] = 0.0
        # end
    # if spare_norms
    # Where a group has spare_norms, its parameters with fewer than two dimensions get no weight_decay.
    # end
    return values
