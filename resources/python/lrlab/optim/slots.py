"""An optimizer's state under the keys of lrlab's checkpoints, which name parameters and no groups."""

from collections.abc import Mapping
from typing import Any

import torch

from lrlab.errors import InputError
from lrlab.fields import Json
from lrlab.optim.building import JointOptimizer, Names, joint_groups
from lrlab.optim.stages import stages_of
from lrlab.standalone.names import design_name
from lrlab.standalone.rule import widened

Saved = Mapping[str, torch.Tensor]

_MOMENTS = {"mean": "exp_avg", "square": "exp_avg_sq"}
_VELOCITY = {"velocity": "momentum_buffer"}
SLOTS = {
    "sgd": _VELOCITY,
    "adam": _MOMENTS | {"largest_square": "max_exp_avg_sq"},
    "adamw": _MOMENTS | {"largest_square": "max_exp_avg_sq"},
    "adamax": {"mean": "exp_avg", "largest": "exp_inf"},
    "nadam": _MOMENTS,
    "radam": _MOMENTS,
    "rmsprop": _VELOCITY | {"square": "square_avg", "mean": "grad_avg"},
    "adagrad": {"squares": "sum"},
    "adadelta": {"square": "square_avg", "step_square": "acc_delta"},
    "lion": {"mean": "mean"},
    "muon": _VELOCITY,
    "lbfgs": {},
}
"""PyTorch's name for each tensor of a parameter's state, by its name in a checkpoint. The state of other
kinds has a checkpoint's names already."""

_MORE_COUNTS = ("highest_rate", "weight_of_steps")

_SCALARS = ("n_iter", "func_evals", "t", "H_diag", "prev_loss")
_VECTORS = ("d", "prev_flat_grad")
_HISTORIES = ("old_dirs", "old_stps")


def _key(parameter: str, kind: str, slot: str) -> str:
    return f"optimizer/{parameter}/{kind}/{slot}"


def _copy(name: str, stored: torch.Tensor, target: torch.Tensor) -> torch.Tensor:
    if stored.shape != target.shape:
        raise InputError(
            "", f"{name} is {list(stored.shape)} in the file and {list(target.shape)} in the model"
        )
    return target.detach().copy_(stored)


def _own_slots(state: dict[str, Any], parameter: torch.Tensor) -> dict[str, Any]:
    slots = {slot: one for slot, one in state.items() if torch.is_tensor(one)}
    if "estimates" in state:
        # A checkpoint has Prodigy's progress weight by weight, and only their sum matters.
        slots["progress"] = torch.zeros(parameter.shape, dtype=torch.float64)
        slots["progress"].view(-1)[:1] = state["progress"]
        slots["estimates"] = torch.tensor(state["estimates"], dtype=torch.float64)
    return slots


class Slots:
    """The optimizer's groups must have the values of the last step that was taken."""

    def __init__(self, optimizer: torch.optim.Optimizer, designs: list[dict[str, Any]], names: Names) -> None:
        self._optimizer, self._names = optimizer, names
        self._designs = {design["name"]: design for design in designs}

    def _separate(self) -> list[tuple[dict[str, Any], Json]]:
        """The groups that have an optimizer to themselves, each with its stage."""
        groups = [group for group in self._optimizer.param_groups if not group.get("frozen")]
        stages = [stages_of(self._designs[design_name(group)])[group.get("stage", 0)] for group in groups]
        return [pair for pair in zip(groups, stages, strict=True) if pair[1]["kind"] != "lbfgs"]

    def _joint(self) -> list[torch.Tensor]:
        return self._optimizer.members() if isinstance(self._optimizer, JointOptimizer) else []

    def save(self) -> dict[str, torch.Tensor]:
        """`counts` holds the updates, those with momentum, the gradients summed and NAdam's product."""
        saved = self._save_joint(members) if (members := self._joint()) else {}
        for group, stage in self._separate():
            summed = group.get("gradient_count", 0)
            for index, parameter in enumerate(group["params"]):
                state = self._optimizer.state.get(parameter, {})
                slots = {slot: state.get(theirs) for slot, theirs in SLOTS.get(stage["kind"], {}).items()}
                slots = slots if stage["kind"] in SLOTS else _own_slots(state, parameter)
                # SGD, Lion and Muon do not count, and ask only whether they have begun.
                begun, moving = (
                    any(one is not None for one in slots.values()),
                    slots.get("velocity") is not None,
                )
                counts = [state.get("step", begun), moving, summed, state.get("mu_product", 1)]
                counts += [state[key] for key in _MORE_COUNTS if key in state]
                slots["counts"] = torch.tensor([float(count) for count in counts], dtype=torch.float64)
                slots["gradient_sum"] = group["gradient_sums"][index] if summed else None
                name = self._names[parameter]
                saved |= {
                    _key(name, stage["kind"], key): one for key, one in slots.items() if one is not None
                }
        return saved

    def restore(self, saved: Saved) -> None:
        """What was not saved, or only new options call for, starts afresh."""
        for group in self._optimizer.param_groups:
            group.update({"state_stage": group["stage"]} if "stage" in group else {})
        for group, stage in self._separate():
            for index in range(len(group["params"])):
                self._restore_one(group, stage, index, saved)
        if members := self._joint():
            self._restore_joint(members, saved)

    def _restore_one(self, group: dict[str, Any], stage: Json, index: int, saved: Saved) -> None:
        parameter, kind = group["params"][index], stage["kind"]

        def stored(slot: str) -> torch.Tensor:
            key, zeros = _key(self._names[parameter], kind, slot), torch.zeros_like(parameter)
            return _copy(key, saved[key], zeros) if key in saved else zeros

        counts = saved.get(_key(self._names[parameter], kind, "counts"), torch.zeros(4)).flatten().tolist()
        if len(counts) < 4:
            raise InputError("", f"the counts of {self._names[parameter]} are damaged")
        updates, with_momentum, summed, product = counts[:4]
        if stage["average"] and summed:
            if not group.get("gradient_count"):
                group["gradient_sums"] = [torch.zeros_like(one) for one in group["params"]]
            group["gradient_count"], group["gradient_sums"][index] = int(summed), stored("gradient_sum")
        if kind not in SLOTS:
            if updates:
                self._restore_rule(parameter, group, stage, saved)
                self._optimizer.state[parameter] |= {
                    "step": int(updates),
                    **dict(zip(_MORE_COUNTS, counts[4:], strict=False)),
                }
            return
        if not (with_momentum if kind == "sgd" else updates):
            return
        unused = {"largest_square": "amsgrad"} | ({"mean": "centered"} if kind == "rmsprop" else {})
        state = {
            theirs: stored(slot)
            for slot, theirs in SLOTS[kind].items()
            if slot not in unused or group[unused[slot]]
        }
        if group.get("fused"):
            state["step"] = torch.tensor(updates, dtype=torch.float32, device=parameter.device)
        elif kind not in ("sgd", "lion", "muon"):
            state["step"] = torch.tensor(updates, device="cpu")
        if kind == "nadam":
            state["mu_product"] = torch.tensor(product, device="cpu")
        self._optimizer.state[parameter] = state

    def _restore_rule(
        self, parameter: torch.Tensor, group: dict[str, Any], stage: Json, saved: Saved
    ) -> None:
        prefix = _key(self._names[parameter], stage["kind"], "")
        # Adafactor has a mean only once it has had momentum.
        like = group | {"momentum": float(prefix + "mean" in saved)}
        state = stage["optimizer"]([parameter]).first_state(widened(parameter.detach()), like)
        for slot, first in state.items():
            if (stored := saved.get(prefix + slot)) is None:
                continue
            if torch.is_tensor(first):
                _copy(prefix + slot, stored, first)
            elif slot == "estimates":
                state[slot] = tuple(_copy(prefix + slot, stored, torch.empty(2).double()).tolist())
            else:
                state[slot] = float(stored.double().sum())
        self._optimizer.state[parameter] = state

    def _save_joint(self, members: list[torch.Tensor]) -> dict[str, torch.Tensor]:
        """Each parameter has the scalars as its `counts`, and its own columns of the vectors."""
        state, names = self._optimizer.state.get(members[0], {}), [self._names[one] for one in members]
        sizes = [one.numel() for one in members]
        begun = bool(state.get("n_iter")) and len(state["d"]) == sum(sizes)
        scalars = [*(state[key] for key in _SCALARS), *state["ro"]] if begun else [0]
        counts = torch.tensor([float(one) for one in scalars], dtype=torch.float64)
        saved = {_key(name, "lbfgs", "counts"): counts for name in names}
        if begun:
            vectors = [state[key] for key in _VECTORS] + [one for key in _HISTORIES for one in state[key]]
            for name, own in zip(names, torch.split(torch.stack(vectors), sizes, 1), strict=True):
                saved[_key(name, "lbfgs", "vectors")] = own
        return saved

    def _restore_joint(self, members: list[torch.Tensor], saved: Saved) -> None:
        """It starts afresh unless its parameters are those that it had."""
        keys = [_key(self._names[one], "lbfgs", "vectors") for one in members]
        if set(keys) != {key for key in saved if key.endswith("/lbfgs/vectors")}:
            return
        scalars = (
            saved.get(_key(self._names[members[0]], "lbfgs", "counts"), torch.empty(0)).flatten().tolist()
        )
        if (length := len(scalars) - len(_SCALARS)) < 0:
            raise InputError("", "the counts of L-BFGS are damaged")
        columns = [
            _copy(key, saved[key], one.new_empty(2 + 2 * length, one.numel()))
            for key, one in zip(keys, members, strict=True)
        ]
        # Aligned as they were when they were made, since that can change how a product is summed.
        rows = [row.clone() for row in torch.cat(columns, 1)]
        state = dict(zip(_SCALARS, scalars, strict=False)) | dict(zip(_VECTORS, rows, strict=False))
        dropped = max(0, length - joint_groups(self._optimizer)[0]["history_size"])
        state["ro"] = scalars[len(_SCALARS) + dropped :]
        state["old_dirs"], state["old_stps"] = rows[2 + dropped : 2 + length], rows[2 + length + dropped :]
        self._optimizer.state[members[0]] = state
