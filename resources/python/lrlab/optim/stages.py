"""From a project's optimizers to a group's design, as `lrlab.standalone` takes it."""

import importlib
import pkgutil
from typing import Any

import torch

from lrlab.errors import InputError, under
from lrlab.fields import Json, checked, refuse
from lrlab.registry import OPTIMIZERS, InSteps, spelled_out
from lrlab.standalone import rules
from lrlab.standalone.curves import Length

_SHARED = ("kind", "at", "decoupled", "interval", "average")


def read_optimizers(given: object, in_steps: InSteps) -> list[dict[str, Any]]:
    """One optimizer or a list of them, spelled out, each with the step where it takes over."""
    optimizers: list[dict[str, Any]] = []
    for item in given if isinstance(given, list) and given else [given]:
        fields = checked(item, dict, "optimizer")
        with under("optimizer"):
            one = spelled_out(fields, OPTIMIZERS, in_steps)
            if optimizers and one.get("at", -1) < optimizers[-1]["at"]:
                refuse("at", f"a step after {int(optimizers[-1]['at'])}", fields.get("at"))
            if one.get("nesterov") and one.get("dampening"):
                refuse("dampening", "0 with Nesterov momentum", one["dampening"])
            if one["kind"] == "lbfgs" and one["average"] and one["interval"] > 1:
                raise InputError("average", "L-BFGS cannot average over steps; use accumulate")
        optimizers.append(one if optimizers else one | {"at": 0})
    return optimizers


def channels_of(optimizer: Json) -> dict[str, float]:
    """With their defaults."""
    return dict(OPTIMIZERS[optimizer["kind"]]["channels"])


def _class_of(kind: str, name: str) -> type[torch.optim.Optimizer] | None:
    """One of lrlab's own is in the module of its kind, which a family of kinds shares."""
    if not name or name.startswith("torch."):
        return getattr(torch.optim, name.rpartition(".")[2], None)
    module = next(one.name for one in pkgutil.iter_modules(rules.__path__) if kind.startswith(one.name))
    found: type[torch.optim.Optimizer] = getattr(importlib.import_module(f"{rules.__name__}.{module}"), name)
    return found


def require_class(stage: Json) -> None:
    if stage["optimizer"] is None:
        usable = [name for name, kind in OPTIMIZERS.items() if any(kind["classes"])]
        problem = f"PyTorch {torch.__version__} has no {stage['kind']}"
        raise InputError("optimizer", f"{problem}; for a model in Python choose one of {', '.join(usable)}")


def _stage(optimizer: Json, curves: Json, clip_norm: float | None, builds: bool) -> dict[str, Any]:
    classes, defaults = OPTIMIZERS[optimizer["kind"]]["classes"], channels_of(optimizer)
    fitting = classes[optimizer["decoupled"]]
    options: dict[str, Any] = {
        key: tuple(one) if isinstance(one, list) else one
        for key, one in optimizer.items()
        if key not in _SHARED
    }
    if optimizer["kind"] == "adagrad" and not options["initial_accumulator_value"]:
        del options["initial_accumulator_value"]
    if optimizer["kind"] == "lbfgs":
        search = None if options.pop("line_search") == "none" else "strong_wolfe"
        options |= {"line_search_fn": search, "max_eval": options["max_iter"] * 5 // 4}
        options |= {"weight_decay": 0.0, "decoupled": optimizer["decoupled"]}
    elif any(classes):
        options |= {} if clip_norm is None else {"clip_norm": clip_norm}
        if not fitting:
            options["decoupled_decay" if optimizer["decoupled"] else "coupled_decay"] = 0.0
    own = {channel: curve for channel, curve in curves.items() if channel in defaults}
    return {
        "kind": optimizer["kind"],
        "at": optimizer["at"],
        "optimizer": _class_of(optimizer["kind"], fitting or "".join(classes)),
        "options": options,
        "curves": defaults | own if builds else own,
        "interval": optimizer["interval"],
        "average": optimizer["average"] and optimizer["interval"] > 1,
    }


def staged(
    design: Json, optimizers: list[dict[str, Any]], curves: Json, clip_norm: float | None, builds: bool
) -> dict[str, Any]:
    """`design` with those optimizers. With `builds`, a channel with no curve gets its default."""
    first, *later = stages = [_stage(one, curves, clip_norm, builds) for one in optimizers]
    pauses = design["thaws_at"] != 0 or bool(later) or first["interval"] > 1
    # These have a velocity only once they have had momentum.
    waits = first["kind"] in ("sgd", "rmsprop", "adafactor") and "momentum" in curves and builds
    by_hand = first["options"].keys() & {"clip_norm", "coupled_decay", "decoupled_decay"}
    return {
        **design,
        **first,
        **({"switches": later} if later else {}),
        "hooked": pauses or bool(by_hand) or (waits and first["kind"] == "rmsprop"),
        "uneven": builds
        and (pauses or waits or first["kind"] == "sgd")
        and all(one["kind"] != "lbfgs" for one in stages),
    }


def stages_of(design: Json) -> list[Json]:
    return [design, *design.get("switches", [])]


def stage_at(design: Json, step: int, length: Length) -> Json:
    return next(stage for stage in reversed(stages_of(design)) if length.place(stage["at"]) <= step)
