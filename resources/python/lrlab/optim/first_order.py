"""One group's optimizer, with what torch.optim leaves out: intervals, and both kinds of decay."""

from collections.abc import Mapping
from typing import Any

import torch

from lrlab.errors import InputError
from lrlab.optim.kinds import Stage, copy_stored, set_channel, state_key


class FirstOrder:
    def __init__(self, stage: Stage, parameters: Mapping[str, torch.Tensor]) -> None:
        self.stage, self._parameters = stage, parameters
        arguments = stage.arguments() | {"weight_decay": 0.0}
        if stage.name == "sgd":
            # Nesterov's is refused at momentum 0, though a curve may pass through there.
            arguments["momentum"] = 0.9
        for name, parameter in parameters.items():
            if stage.name == "muon" and parameter.ndim != 2:
                raise InputError("groups", f"Muon takes only matrices, and got {name}")
        self._fused = stage.name in ("adam", "adamw") and all(
            one.is_floating_point() and one.is_contiguous() and (one.is_cpu or one.is_cuda)
            for one in parameters.values()
        )
        arguments |= {"fused": True} if self._fused else {}
        self._optimizer = getattr(torch.optim, stage.kind.torch_class)(parameters.values(), **arguments)
        self._sums: dict[str, torch.Tensor] = {}
        self._summed = 0

    @torch.no_grad()
    def update(self, step: int, values: Mapping[str, float]) -> None:
        due = (step + 1) % self.stage.interval == 0
        if self.stage.averages:
            self._average(due)
        if not due:
            return
        for channel in self.stage.kind.channels():
            if channel != "weight_decay":
                set_channel(self._optimizer.param_groups[0], channel, values[channel])
        decay = values["weight_decay"]
        for parameter in self._parameters.values():
            if parameter.grad is None:
                continue
            if decay and self.stage.decoupled:
                parameter.mul_(1 - values["lr"] * decay)
            elif decay:
                parameter.grad = parameter.grad.add(parameter, alpha=decay)
            # RMSprop makes its velocity at its first step or not at all.
            state = self._optimizer.state.get(parameter)
            if self.stage.name == "rmsprop" and state and "momentum_buffer" not in state:
                state["momentum_buffer"] = torch.zeros_like(parameter)
        self._optimizer.step()

    def _average(self, due: bool) -> None:
        self._summed += 1
        for name, parameter in self._parameters.items():
            if parameter.grad is not None:
                self._sums[name] = self._sums.get(name, 0) + parameter.grad
            if due and name in self._sums:
                parameter.grad = self._sums.pop(name) / self._summed
        self._summed *= not due

    def save(self) -> dict[str, torch.Tensor]:
        """`counts` holds the updates, those with momentum, the gradients summed and NAdam's product."""
        saved: dict[str, torch.Tensor] = {}
        for name, parameter in self._parameters.items():
            state = self._optimizer.state.get(parameter, {})
            slots = {slot: state.get(theirs) for slot, theirs in self.stage.kind.slots.items()}
            # SGD and Muon do not count, and ask only whether they have begun.
            moving = slots.get("velocity") is not None
            counts = [state.get("step", moving), moving, self._summed, state.get("mu_product", 1)]
            slots["counts"] = torch.tensor([float(count) for count in counts], dtype=torch.float64)
            slots["gradient_sum"] = self._sums.get(name)
            saved |= {
                state_key(name, self.stage.name, key): one for key, one in slots.items() if one is not None
            }
        return saved

    def restore(self, saved: Mapping[str, torch.Tensor]) -> None:
        """What was not saved, or only new options call for, starts afresh."""
        for name in self._parameters:
            if (key := state_key(name, self.stage.name, "counts")) in saved:
                counts = copy_stored(key, saved[key], torch.empty(4, dtype=torch.float64))
                self._restore_one(name, counts.tolist(), saved)

    def _restore_one(self, name: str, counts: list[float], saved: Mapping[str, torch.Tensor]) -> None:
        parameter, kind = self._parameters[name], self.stage.name
        updates, with_momentum, summed, product = counts

        def stored(slot: str) -> torch.Tensor:
            key, zeros = state_key(name, kind, slot), torch.zeros_like(parameter)
            return copy_stored(key, saved[key], zeros) if key in saved else zeros

        if self.stage.averages and summed:
            self._summed = int(summed)
            if state_key(name, kind, "gradient_sum") in saved:
                self._sums[name] = stored("gradient_sum")
        if not (with_momentum if kind == "sgd" else updates):
            return
        unused = {"largest_square": "amsgrad"} | ({"mean": "centered"} if kind == "rmsprop" else {})
        state: dict[str, Any] = {
            theirs: stored(slot)
            for slot, theirs in self.stage.kind.slots.items()
            if slot not in unused or self.stage.options.get(unused[slot])
        }
        if self._fused:
            state["step"] = torch.tensor(updates, dtype=torch.float32, device=parameter.device)
        elif kind not in ("sgd", "muon"):
            state["step"] = torch.tensor(updates, device="cpu")
        if kind == "nadam":
            state["mu_product"] = torch.tensor(product, device="cpu")
        self._optimizer.state[parameter] = state
