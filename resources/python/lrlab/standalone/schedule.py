"""The scheduler."""

import warnings
from typing import Any

import torch

from lrlab.standalone.callers import locals_of_caller
from lrlab.standalone.curves import Length
from lrlab.standalone.groups import apply_design, value_at
from lrlab.standalone.hooks import add_hooks
from lrlab.standalone.names import design_name


def innermost(optimizer: Any) -> torch.optim.Optimizer:
    """The one that a wrapper, such as Accelerate's, DeepSpeed's or Lookahead, hands its work to."""
    for name in "optimizer", "_base_optimizer":
        if hasattr(getattr(optimizer, name, None), "param_groups"):
            return innermost(getattr(optimizer, name))
    inner: torch.optim.Optimizer = optimizer
    return inner


def check_values(designs: list[dict[str, Any]], length: Length) -> None:
    """A curve that suits the design's length may leave its range at another. Better now than days later."""
    stages = [stage for design in designs for stage in (design, *design.get("switches", []))]
    curves = {id(curve): (stage, key) for stage in stages for key, curve in stage["curves"].items()}
    for step in (*range(0, length.steps, 1 + length.steps // 5000), length.steps - 1):
        for stage, channel in curves.values():
            value_at(stage, channel, step, length)


class Schedule(torch.optim.lr_scheduler.LRScheduler):
    """Call `step()` after each `optimizer.step()`. A checkpoint gives it the step, and nothing else."""

    def __init__(self, optimizer: Any, designs: list[dict[str, Any]], length: Length) -> None:
        if length.steps < 1:
            raise ValueError(f"total_steps must be at least 1, got {length.steps}")
        # if range_check
        if length.steps != length.designed:
            check_values(designs, length)
        # end
        if not isinstance(optimizer, torch.optim.Optimizer):
            optimizer = innermost(optimizer)
        groups = optimizer.param_groups
        self.optimizer, self.designs, self.length, self.repeats = optimizer, designs, length, 0
        for group in groups[1:]:
            if torch.is_tensor(group["lr"]) and group["lr"] is groups[0]["lr"]:
                group["lr"] = group["lr"].clone()
        for group in groups:
            group.setdefault("initial_lr", float(group["lr"]))
        self.first_groups = len(groups)
        # if groups
        self.pair_groups(groups)
        # end
        # Groups that were spared the decay of others that follow the same design stay so.
        followed = [id(self.design_of(index, group)[0]) for index, group in enumerate(groups)]
        decaying = {one for one, group in zip(followed, groups, strict=True) if group.get("weight_decay")}
        self.spared = [
            one in decaying and not group["weight_decay"] for one, group in zip(followed, groups, strict=True)
        ]
        # if switch
        if any("switches" in design for design in designs) and "stage" not in groups[0]:
            warnings.warn("only the design's own optimizer can switch; yours stays as it is", stacklevel=3)
        # end
        # if spare_norms
        self.check_sparing(groups, 0)
        # end
        super().__init__(optimizer)
        add_hooks(innermost(optimizer), designs, self.meet_new_groups)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        add_hooks(innermost(self.optimizer), self.designs, self.meet_new_groups)

    def meet_new_groups(self, *_: object) -> None:
        if len(self.optimizer.param_groups) > len(self.spared):
            self.load_state_dict(self.state_dict())

    # if groups
    def pair_groups(self, groups: list[dict[str, Any]]) -> None:
        """Groups go by their names if they have the design's, and else in order."""
        self.by_name = {design["name"]: design for design in self.designs} if len(self.designs) > 1 else {}
        self.in_order = not all(design_name(group) in self.by_name for group in groups[: len(self.by_name)])
        if self.in_order and len(groups) != len(self.designs):
            raise ValueError(f"the design has {len(self.designs)} groups, and the optimizer {len(groups)}")

    # end
    # if spare_norms
    def check_sparing(self, groups: list[dict[str, Any]], first: int) -> None:
        has_weights = any(one.ndim >= 2 for group in groups for one in group["params"])
        for index, group in enumerate(groups[first : len(self.spared)], first):
            decays = "spared" not in group and not self.spared[index] and has_weights
            if (
                decays
                and self.design_of(index, group)[0].get("spare_norms")
                and any(one.ndim < 2 for one in group["params"])
            ):
                problem = "the design spares biases and norms the decay, and your optimizer does not"
                warnings.warn(f"{problem}; give them a group with no weight_decay", stacklevel=4)

    # end
    def design_of(self, index: int, group: dict[str, Any]) -> tuple[dict[str, Any], float]:
        """The design that a group follows, and its share of that one's rate."""
        # if groups
        if self.in_order and index < len(self.designs):
            return self.designs[index], 1.0
        if design_name(group) in self.by_name:
            return self.by_name[design_name(group)], 1.0
        # end
        # The fastest of the first groups gets the design's rate. timm keeps a layer's ratio in lr_scale.
        full = max(float(one["initial_lr"]) for one in self.optimizer.param_groups[: self.first_groups])
        share = min(1.0, float(group["initial_lr"]) / full) if full else 1.0
        return max(self.designs, key=lambda design: design["peak"]), share * group.get("lr_scale", 1.0)

    def admit(self, groups: list[dict[str, Any]], index: int) -> None:
        """Takes in a group that was added later."""
        group, rate = groups[index], float(groups[index]["lr"])
        # Lightning's fine-tuning gives it a tenth of the first group's rate of the moment.
        is_tenth = rate == float(groups[0]["lr"]) / 10
        group.setdefault("initial_lr", float(groups[0]["initial_lr"]) / 10 if is_tenth else rate)
        self.spared.append(bool(self.optimizer.defaults.get("weight_decay")) and not group["weight_decay"])
        # if spare_norms
        self.check_sparing(groups, index)
        # end

    def position(self) -> tuple[int, Length]:
        return self.last_epoch, self.length

    def get_lr(self) -> list[float | torch.Tensor]:
        """Also sets the other channels, since the base class knows only the rate."""
        rates: list[float | torch.Tensor] = []
        for index, group in enumerate(self.optimizer.param_groups):
            if index == len(self.spared):
                self.admit(self.optimizer.param_groups, index)
            design, share = self.design_of(index, group)
            spared = group.get("spared", self.spared[index])
            rates.append(share * apply_design(design, group, *self.position(), spared))
        return rates

    def step(self, epoch: int | None = None) -> None:
        # Accelerate steps a prepared scheduler once for each process.
        if not self.repeats:
            super().step(epoch)
        self.repeats = (self.repeats + 1) % locals_of_caller("accelerate.scheduler").get("num_processes", 1)

    def state_dict(self) -> dict[str, Any]:
        return {"last_epoch": self.last_epoch}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.last_epoch = state_dict["last_epoch"] - 1
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", message=".*`optimizer.step")
            super().step()
