"""A project's groups, with their optimizers and curves."""

from typing import Any

from lrlab.design.curves import read_curve
from lrlab.design.timeline import read_timeline
from lrlab.errors import InputError, under
from lrlab.fields import CHANNELS, Json, checked, number, refuse, require_keys, typed, whole
from lrlab.optim.stages import channels_of, read_optimizers, staged
from lrlab.registry import SETTINGS
from lrlab.standalone.curves import Curve

_PROJECT_KEYS = (
    *("lrlab", "data", "model", "steps", "epochs", "optimizer", "groups", "race", "described", "config"),
    *SETTINGS,
    *CHANNELS,
)
_GROUP_KEYS = ("name", "match", "optimizer", "lr_scale", "depth", "frozen", "spare_norms", *CHANNELS)


class Design:
    """With `builds`, it is for an optimizer of its own, which also clips and has the channels' defaults."""

    def __init__(
        self, document: object, total_steps: int | None, steps_per_epoch: int | None, builds: bool
    ) -> None:
        self._project = project = checked(document, dict, "")
        if (version := whole(project, "lrlab")) != 1:
            raise InputError("lrlab", f"this package reads format 1, and the file has format {version}")
        require_keys(project, _PROJECT_KEYS)
        self._timeline, self._builds = read_timeline(project, total_steps, steps_per_epoch), builds
        self.length = self._timeline.length
        self._clip_norm = number(project, "clip_norm") if "clip_norm" in project and builds else None
        self._layer_decay = number(project, "layer_decay", 1)
        if not 0 < self._layer_decay <= 1:
            refuse("layer_decay", SETTINGS["layer_decay"]["expected"], self._layer_decay)
        self._built: dict[tuple[str, int, int], tuple[Curve, float]] = {}
        self.groups: list[dict[str, Any]] = []
        for index, group in enumerate(
            typed(project, "groups", list, []) or [{"name": "all", "match": ["*"]}]
        ):
            path = f"groups[{index}]" if "groups" in project else ""
            self.groups.append(self._read_group(checked(group, dict, path), path))
        if self._layer_decay < 1 and not any(group.get("depth") for group in project.get("groups", [])):
            raise InputError(
                "layer_decay", "no group has a depth; lrlab gives them one when it saves the project"
            )

    def _read_group(self, group: Json, path: str) -> dict[str, Any]:
        own = {**self._project, **group}
        with under(path):
            require_keys(group, _GROUP_KEYS)
            design: dict[str, Any] = {
                "name": typed(group, "name", str),
                "match": [checked(pattern, str, "match") for pattern in typed(group, "match", list)],
                "lr_scale": number(group, "lr_scale", 1) * self._layer_decay ** whole(group, "depth", 0),
                "spare_norms": typed(own, "spare_norms", bool, SETTINGS["spare_norms"]["default"]),
            }
            if any(design["name"] == earlier["name"] for earlier in self.groups):
                raise InputError("name", f'"{design["name"]}" is repeated')
            frozen = group.get("frozen", False)
            thaws_at = (
                self.length.designed if frozen is True else self._timeline.in_design(frozen or 0, "frozen")
            )
            design["thaws_at"] = thaws_at if thaws_at < self.length.designed else None
            if "lr" not in own:
                raise InputError("lr", "missing; expected a number or a curve")
        with under(path if "optimizer" in group else ""):
            optimizers = read_optimizers(own.get("optimizer", {"kind": "sgd"}), self._timeline.in_design)
        optimizers = [one for one in optimizers if one["at"] < self.length.designed]
        curves = {}
        for channel in CHANNELS:
            if channel in own and any(channel in channels_of(one) for one in optimizers):
                with under(f"{path}.{channel}" if channel in group else channel):
                    curves[channel], peak = self._curve(own, channel)
                design.setdefault("peak", 0.0 if design["thaws_at"] is None else peak * design["lr_scale"])
        return staged(design, optimizers, curves, self._clip_norm, self._builds)

    def _curve(self, own: Json, channel: str) -> tuple[Curve, float]:
        # A curve that many groups inherit is built and checked once for each rate that it may follow.
        if (key := (channel, id(own[channel]), id(own["lr"]))) not in self._built:
            self._built[key] = read_curve(own[channel], channel, own["lr"], self._timeline)
        return self._built[key]
