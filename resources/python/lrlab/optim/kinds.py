"""The optimizers that lrlab and torch.optim both have, and how a design names them."""

from collections.abc import Callable, MutableMapping
from dataclasses import dataclass, field
from typing import Any

import torch

from lrlab.errors import InputError, under
from lrlab.fields import Json, checked, choice, is_number, number, refuse, require_keys, typed, whole


@dataclass(frozen=True)
class Kind:
    torch_class: str
    options: tuple[str, ...]
    slots: dict[str, str]
    """PyTorch's name for each tensor of a parameter's state, by its name in a checkpoint."""
    defaults: dict[str, float] = field(default_factory=dict)
    """Of its channels, where a design gives no curve."""
    decoupled: bool = False

    def channels(self) -> list[str]:
        return list({"lr": 0, "weight_decay": 0} | self.defaults)


_BETAS = {"momentum": 0.9, "beta2": 0.999}
_MOMENTS = {"mean": "exp_avg", "square": "exp_avg_sq"}
_ADAM = _MOMENTS | {"largest_square": "max_exp_avg_sq"}
_VELOCITY = {"velocity": "momentum_buffer"}

KINDS = {
    "sgd": Kind("SGD", ("nesterov", "dampening"), _VELOCITY, {"momentum": 0}),
    "adam": Kind("Adam", ("eps", "amsgrad"), _ADAM, _BETAS),
    "adamw": Kind("AdamW", ("eps", "amsgrad"), _ADAM, _BETAS | {"weight_decay": 0.01}, decoupled=True),
    "adamax": Kind("Adamax", ("eps",), {"mean": "exp_avg", "largest": "exp_inf"}, _BETAS),
    "nadam": Kind("NAdam", ("eps", "momentum_decay"), _MOMENTS, _BETAS),
    "radam": Kind("RAdam", ("eps",), _MOMENTS, _BETAS),
    "rmsprop": Kind(
        "RMSprop",
        ("eps", "centered"),
        _VELOCITY | {"square": "square_avg", "mean": "grad_avg"},
        {"momentum": 0, "beta2": 0.99},
    ),
    "adagrad": Kind("Adagrad", ("eps", "initial_accumulator_value"), {"squares": "sum"}),
    "adadelta": Kind(
        "Adadelta", ("eps",), {"square": "square_avg", "step_square": "acc_delta"}, {"beta2": 0.9}
    ),
    "muon": Kind(
        "Muon",
        ("nesterov", "ns_steps", "ns_coefficients", "adjust_lr_fn", "eps"),
        _VELOCITY,
        {"momentum": 0.95, "weight_decay": 0.1},
        decoupled=True,
    ),
    "lbfgs": Kind(
        "LBFGS", ("line_search", "max_iter", "history_size", "tolerance_grad", "tolerance_change"), {}
    ),
}
# lrlab has these and torch.optim does not. A scheduler needs only their channels.
_ABSENT = ("ftrl", "adagrad_da", "proximal_sgd", "proximal_adagrad", "trust_ncg")
KINDS |= {name: Kind("", (), {}) for name in _ABSENT}
KINDS["lion"] = Kind("", (), {}, {"momentum": 0.9, "beta2": 0.99})


@dataclass(frozen=True)
class Stage:
    """An optimizer, from the step where it takes over."""

    name: str
    begins: int
    options: Json
    decoupled: bool
    interval: int
    averages: bool

    @property
    def kind(self) -> Kind:
        return KINDS[self.name]

    def arguments(self) -> dict[str, Any]:
        """Those of its class in torch.optim. An InputError when there is no such class."""
        if not hasattr(torch.optim, self.kind.torch_class):
            usable = ", ".join(name for name, kind in KINDS.items() if hasattr(torch.optim, kind.torch_class))
            problem = f"PyTorch {torch.__version__} has no {self.name}"
            raise InputError("optimizer", f"{problem}; for a model in Python choose one of {usable}")
        with under("optimizer"):
            require_keys(self.options, (*self.kind.options, "kind", "at", "decoupled", "interval", "average"))
            given = {key: _option(self.options, key) for key in self.kind.options if key in self.options}
            if given.get("nesterov") and given.get("dampening"):
                refuse("dampening", "0 with Nesterov momentum", given["dampening"])
            if self.name == "lbfgs" and self.averages:
                raise InputError("average", "L-BFGS cannot average over steps; use accumulate")
        if given.pop("line_search", "none") != "none":
            given["line_search_fn"] = "strong_wolfe"
        return given


@dataclass(frozen=True)
class Group:
    name: str
    parameters: list[str]
    stages: list[Stage]
    thaws_at: float
    """Infinite for never."""

    def stage_at(self, step: int) -> Stage:
        return next(stage for stage in reversed(self.stages) if stage.begins <= step)


def _option(options: Json, key: str) -> Any:
    if key in ("nesterov", "amsgrad", "centered"):
        return typed(options, key, bool)
    if key in ("ns_steps", "max_iter", "history_size"):
        return whole(options, key, None, 1, 99 if key == "ns_steps" else 10_000)
    if key == "line_search":
        return choice(options, key, ("none", "strong_wolfe"))
    if key == "adjust_lr_fn":
        return choice(options, key, ("original", "match_rms_adamw"))
    if key == "ns_coefficients":
        if len(values := typed(options, key, list)) != 3 or not all(map(is_number, values)):
            refuse(key, "three numbers", values)
        return tuple(values)
    return number(options, key)


def read_stages(optimizer: object, position: Callable[[Json], int]) -> list[Stage]:
    """One optimizer or a list of them. `position` gives the step of a later one's `at`."""
    stages: list[Stage] = []
    for item in optimizer if isinstance(optimizer, list) and optimizer else [optimizer]:
        options = checked(item, dict, "optimizer")
        with under("optimizer"):
            name = choice(options, "kind", KINDS)
            begins, interval = position(options) if stages else 0, whole(options, "interval", 1, 1)
            if stages and begins < stages[-1].begins:
                refuse("at", f"a step after {stages[-1].begins}", options["at"])
            decoupled = typed(options, "decoupled", bool, KINDS[name].decoupled)
            averages = typed(options, "average", bool, False) and interval > 1
        stages.append(Stage(name, begins, options, decoupled, interval, averages))
    return stages


def set_channel(group: MutableMapping[str, Any], channel: str, value: float) -> bool:
    """Sets a parameter group's value under the name that its optimizer has for it. False if it has none."""
    names = ("beta2", "alpha", "rho") if channel == "beta2" else (channel,)
    if channel in ("momentum", "beta2") and "betas" in group:
        betas = list(group["betas"])
        betas[channel == "beta2"] = value
        group["betas"] = tuple(betas)
    elif key := next((name for name in names if name in group), None):
        group[key] = value
    else:
        return False
    return True


def state_key(parameter: str, kind: str, slot: str) -> str:
    return f"optimizer/{parameter}/{kind}/{slot}"


def copy_stored(name: str, stored: torch.Tensor, target: torch.Tensor) -> torch.Tensor:
    if stored.shape != target.shape:
        raise InputError(
            "", f"{name} is {list(stored.shape)} in the file and {list(target.shape)} in the model"
        )
    return target.detach().copy_(stored)
