"""A project's groups, with their optimizers and curves."""

import math
from dataclasses import dataclass

from lrlab.design.curve_kinds import Curve
from lrlab.design.curves import read_curve
from lrlab.design.timeline import Timeline, read_timeline
from lrlab.errors import InputError, under
from lrlab.fields import CHANNELS, Json, checked, number, require_keys, typed, whole
from lrlab.optim.kinds import Group, Stage, read_stages

_PROJECT_KEYS = (
    *("lrlab", "data", "model", "steps", "epochs", "steps_per_epoch", "seed", "accumulate", "clip_norm"),
    *("validate_every", "optimizer", "groups", "race", "described", *CHANNELS),
)
_GROUP_KEYS = ("name", "match", "optimizer", "lr_scale", "frozen", *CHANNELS)


@dataclass(frozen=True)
class GroupDesign:
    group: Group
    """With no parameters, since those are a model's."""
    match: list[str]
    lr_scale: float
    curves: dict[str, Curve]
    """Those that the design gives."""

    def values(self, step: int) -> dict[str, float]:
        values = {channel: curve(step) for channel, curve in self.curves.items()}
        values["lr"] *= self.lr_scale if step >= self.group.thaws_at else 0
        return values


class Design:
    def __init__(self, document: object, total_steps: int | None, steps_per_epoch: int | None) -> None:
        self._project = project = checked(document, dict, "")
        if (version := whole(project, "lrlab")) != 1:
            raise InputError("lrlab", f"this package reads format 1, and the file has format {version}")
        require_keys(project, _PROJECT_KEYS)
        self.timeline: Timeline = read_timeline(project, total_steps, steps_per_epoch)
        self.clip_norm = number(project, "clip_norm") if "clip_norm" in project else None
        self._built: dict[tuple[str, int, int], Curve] = {}
        self.groups: list[GroupDesign] = []
        for index, group in enumerate(
            typed(project, "groups", list, []) or [{"name": "all", "match": ["*"]}]
        ):
            path = f"groups[{index}]" if "groups" in project else ""
            self.groups.append(self._read_group(checked(group, dict, path), path))

    def _read_group(self, group: Json, path: str) -> GroupDesign:
        with under(path):
            require_keys(group, _GROUP_KEYS)
            name, lr_scale = typed(group, "name", str), number(group, "lr_scale", 1)
            if any(name == earlier.group.name for earlier in self.groups):
                raise InputError("name", f'"{name}" is repeated')
            match = [checked(pattern, str, "match") for pattern in typed(group, "match", list)]
            frozen = group.get("frozen", False)
            thaws_at = math.inf if frozen is True else self.timeline.position(frozen or 0, "frozen")
            if "lr" not in group and "lr" not in self._project:
                raise InputError("lr", "missing; expected a number or a curve")
        with under(path if "optimizer" in group else ""):
            stages = self._read_stages(
                group.get("optimizer", self._project.get("optimizer", {"kind": "sgd"}))
            )
        used = {channel for stage in stages for channel in stage.kind.channels()}
        own, curves = {**self._project, **group}, {}
        for channel in (channel for channel in CHANNELS if channel in own and channel in used):
            # A curve that many groups inherit is built and checked once for each rate that it may follow.
            if (key := (channel, id(own[channel]), id(own["lr"]))) not in self._built:
                with under(f"{path}.{channel}" if channel in group else channel):
                    self._built[key] = read_curve(own[channel], channel, own["lr"], self.timeline)
            curves[channel] = self._built[key]
        thaws_at = thaws_at if thaws_at < self.timeline.steps else math.inf
        return GroupDesign(Group(name, [], stages, thaws_at), match, lr_scale, curves)

    def _read_stages(self, optimizer: object) -> list[Stage]:
        stages = read_stages(optimizer, lambda stage: self.timeline.position(stage.get("at"), "at"))
        return [stage for stage in stages if stage.begins < self.timeline.steps]
