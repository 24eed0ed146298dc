"""torch.distributed.checkpoint loads only the keys that a new optimizer has, and wants state for every
parameter. So a design whose state comes and goes saves every key that it can have, and says which are blank.
"""

from typing import Any

import torch

from lrlab.standalone.names import design_name


def slots_of(stage: dict[str, Any], parameter: torch.Tensor) -> dict[str, Any]:
    """The state that its optimizer keeps for the parameter, at some first value."""
    probe = torch.zeros(2, 2, device="cpu")
    probe.grad = torch.ones_like(probe)
    optimizer = stage["optimizer"]([{"params": [probe], **stage["options"]}])
    if "momentum" in stage["curves"]:
        optimizer.param_groups[0]["momentum"] = 0.5
    if hasattr(optimizer, "first_state"):
        first: dict[str, Any] = optimizer.first_state(parameter.detach(), optimizer.param_groups[0])
        return first
    optimizer.step(lambda: 0.0)
    state = optimizer.state[probe].items()
    return {
        key: torch.zeros_like(parameter if one.ndim else one) for key, one in state if torch.is_tensor(one)
    }


def pad_state(designs: list[dict[str, Any]], optimizer: torch.optim.Optimizer, saved: dict[str, Any]) -> None:
    by_name = {design["name"]: design for design in designs if design.get("uneven")}
    for group, packed in zip(optimizer.param_groups, saved["param_groups"], strict=True):
        if not (design := by_name.get(design_name(group))):
            continue
        stages = [] if design.get("thaws_at", 0) is None else [design, *design.get("switches", [])]
        for parameter, index in zip(group["params"], packed["params"], strict=True):
            state = saved["state"].get(index, {})
            slots = {key: one for stage in stages for key, one in slots_of(stage, parameter).items()}
            blank = {key: one for key, one in slots.items() if state.get(key) is None}
            saved["state"][index] = state | blank | {"blank": " ".join(blank)}
        # if average
        if any(stage.get("average") for stage in stages):
            packed.setdefault("gradient_sums", [torch.zeros_like(one) for one in group["params"]])
        # end
        # if switch
        if "stage" in group:
            for key in packed.keys() - {
                "params",
                "name",
                "lr",
                "state_stage",
                "gradient_sums",
                "gradient_count",
            }:
                del packed[key]
        # end
        packed.setdefault("gradient_count", 0)


def strip_padding(saved: dict[str, Any]) -> dict[str, Any]:
    states = {
        index: {
            key: one for key, one in state.items() if key not in ("blank", *state.get("blank", "").split())
        }
        for index, state in saved["state"].items()
    }
    return saved | {"state": {index: state for index, state in states.items() if state}}
