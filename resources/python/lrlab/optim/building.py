"""The optimizer of a design that was read, for `lrlab.load` and the engine."""

from collections.abc import Callable, Mapping
from typing import Any

import torch

from lrlab.errors import InputError
from lrlab.optim.stages import require_class, stage_at, stages_of
from lrlab.standalone.curves import Length
from lrlab.standalone.groups import build_optimizer
from lrlab.standalone.mixed import MixedOptimizer

Names = Mapping[torch.Tensor, str]


def joint_groups(optimizer: torch.optim.Optimizer) -> list[dict[str, Any]]:
    """Those that L-BFGS has at present."""
    return [group for group in optimizer.param_groups if "history_size" in group and not group.get("frozen")]


class JointOptimizer(MixedOptimizer):
    """Under L-BFGS it takes all unfrozen parameters as one group, in the order of their names."""

    names: Names

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"names": self.names}

    def members(self) -> list[torch.Tensor]:
        return sorted(
            (one for group in joint_groups(self) for one in group["params"]), key=self.names.__getitem__
        )

    def update(self, closure: Callable[[], Any] | None) -> Any:
        if not (groups := joint_groups(self)):
            return super().update(closure)
        if closure is None:
            raise ValueError("L-BFGS needs a closure that returns the loss: optimizer.step(closure)")
        with torch.enable_grad():
            loss = closure()
        if groups[0].get("due", True):
            self._descend(groups[0], loss, closure)
        return loss

    @torch.no_grad()
    def _descend(self, lead: dict[str, Any], loss: Any, closure: Callable[[], Any]) -> None:
        """The gradients are those of `loss`, so the first evaluation is spared."""
        members, decay, known = self.members(), lead["weight_decay"], [loss]
        if decay and lead["decoupled"]:
            for parameter in members:
                parameter.mul_(1 - lead["lr"] * decay)
            decay, known = 0, []

        def evaluate() -> float:
            plain = known.pop() if known else closure()
            with torch.no_grad():
                total = float(plain)
                for parameter in members if decay else ():
                    total += decay / 2 * float(parameter.square().sum())
                    parameter.grad = decay * parameter + (0 if parameter.grad is None else parameter.grad)
            return total

        # It starts afresh when a group thaws.
        if len(self.state[members[0]].get("d", ())) != sum(one.numel() for one in members):
            for parameter in members:
                self.state.pop(parameter, None)
        part = torch.optim.LBFGS(members)
        part.param_groups, part.state = [lead | {"params": members}], self.state
        part.step(evaluate)  # type: ignore[no-untyped-call]


def _check(
    designs: list[dict[str, Any]], members: list[list[torch.nn.Parameter]], names: Names, length: Length
) -> None:
    """What cannot work is refused now, and not halfway through the run."""
    trained = [
        (design, own) for design, own in zip(designs, members, strict=True) if design["thaws_at"] is not None
    ]
    for design, own in trained:
        for stage in stages_of(design):
            require_class(stage)
            if odd := [names[one] for one in own if stage["kind"] == "muon" and one.ndim < 2]:
                raise InputError("groups", f"Muon takes only matrices, and got {odd[0]}")
            begins = length.place(max(stage["at"], design["thaws_at"]))
            thawed = [other for other, _ in trained if length.place(other["thaws_at"]) <= begins]
            if len({stage_at(other, begins, length)["kind"] == "lbfgs" for other in thawed}) > 1:
                raise InputError("groups", "L-BFGS takes all unfrozen parameters as one group")


def optimizer_for(
    designs: list[dict[str, Any]], members: list[list[torch.nn.Parameter]], names: Names, length: Length
) -> torch.optim.Optimizer:
    _check(designs, members, names, length)
    for design in designs:
        if design["thaws_at"] is None:
            # It is never stepped, so it needs none of its own.
            design.update(
                kind="sgd", optimizer=torch.optim.SGD, options={}, curves={"lr": design["curves"]["lr"]}
            )
            design.pop("switches", None)
    is_joint = any(stage["kind"] == "lbfgs" for design in designs for stage in stages_of(design))
    optimizer = build_optimizer(members, designs, length, mixed=JointOptimizer if is_joint else None)
    if isinstance(optimizer, JointOptimizer):
        optimizer.names = names
    return optimizer
