"""The user's one model, which runs take turns to fill with their own weights."""

from dataclasses import dataclass

import torch

from lrlab.engine.tensor_files import Tensors
from lrlab.errors import InputError


def changing_tensors(model: torch.nn.Module) -> Tensors:
    """What training can change: parameters with requires_grad on, and the buffers that a model saves."""
    saved = model.state_dict(keep_vars=True)
    trained = {name: one for name, one in model.named_parameters() if one.requires_grad}
    return {**trained, **{name: one for name, one in model.named_buffers() if name in saved}}


def copies(tensors: Tensors) -> Tensors:
    return {name: tensor.detach().to("cpu", copy=True) for name, tensor in tensors.items()}


@dataclass(eq=False)
class Weights:
    """One run's. While it has the model, they are there and not here."""

    parked: Tensors


class SharedModel:
    def __init__(self, model: torch.nn.Module, device: torch.device) -> None:
        if any(map(torch.nn.parameter.is_lazy, model.parameters())):
            raise InputError("model", "it has lazy layers; pass one batch through it before returning it")
        self.module = model.to(device)
        self.trained = {name: one for name, one in model.named_parameters() if one.requires_grad}
        self.fixed = {name: one for name, one in model.named_parameters() if not one.requires_grad}
        if not self.trained:
            raise InputError("model", "it has no parameter with requires_grad on, so nothing can be trained")
        self._buffers = [name for name in changing_tensors(model) if name not in self.trained]
        self._holder: Weights | None = None
        self._training: bool | None = None

    def buffers(self) -> Tensors:
        # Looked up each time, since a layer may replace its buffer.
        return {name: self.module.get_buffer(name) for name in self._buffers}

    def tensors(self) -> Tensors:
        return {**self.trained, **self.buffers()}

    def tensors_of(self, weights: Weights) -> Tensors:
        return self.tensors() if weights is self._holder else weights.parked

    def fill(self, tensors: Tensors) -> None:
        # Copied into place, so that tied weights, flattened RNNs and compiled graphs stay as they are.
        own = self.tensors()
        for name, values in tensors.items():
            if own[name].shape == values.shape:
                own[name].detach().copy_(values)
            else:
                own[name].data = values.to(own[name].device, copy=True)

    def park(self) -> None:
        if self._holder:
            self._holder.parked, self._holder = copies(self.tensors()), None

    def lend(self, weights: Weights, training: bool) -> None:
        if weights is not self._holder:
            self.park()
            self.fill(weights.parked)
            self._holder, weights.parked = weights, {}
        if training != self._training:
            self.module.train(training)
            self._training = training

    def release(self, weights: Weights) -> None:
        if weights is self._holder:
            self._holder = None
            self.clear_gradients()

    def clear_gradients(self) -> None:
        for parameter in self.trained.values():
            parameter.grad = None

    def fitted(self, stored: Tensors, first: Tensors) -> Tensors:
        """A file's tensors, checked against the model's `first` ones. Tied ones go by any of their names."""
        known = self.module.state_dict(keep_vars=True) | self.fixed | self.tensors()
        names = {id(tensor): name for name, tensor in (self.fixed | self.tensors()).items()}
        found = {}
        for key, values in stored.items():
            if key not in known:
                raise InputError("", f'the file has "{key}", which the model lacks')
            name, shape = names.get(id(known[key]), key), known[key].shape
            if values.shape != shape:
                raise InputError(
                    "", f"{key} is {list(values.shape)} in the file and {list(shape)} in the model"
                )
            if name in first:
                found[name] = values
            elif name in self.fixed and not torch.equal(values.to(self.fixed[name]), self.fixed[name]):
                raise InputError(
                    "", f"the file changes {key}, which has requires_grad off; load it in the script"
                )
        for name, values in first.items():
            if name not in found and (values.is_floating_point() or name in self.trained):
                raise InputError("", f"the file has no {name}")
        return first | found
