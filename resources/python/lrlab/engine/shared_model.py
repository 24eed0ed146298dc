"""The user's one model, which runs take turns to fill with their own weights."""

from collections.abc import Callable
from dataclasses import dataclass, field

import torch

from lrlab.engine.side_state import SideState
from lrlab.engine.tensor_files import Tensors
from lrlab.engine.variables import Values
from lrlab.errors import InputError
from lrlab.standalone.names import named_parameters, plain_name
from lrlab.task import Task


def parameters_of(task: Task, trained: bool) -> dict[str, torch.nn.Parameter]:
    named = named_parameters(task.model, task.loss)
    return {plain_name(task.model, name): one for name, one in named.items() if one.requires_grad == trained}


def saved_buffers(model: torch.nn.Module) -> list[str]:
    saved = model.state_dict(keep_vars=True)
    return [name for name, _ in model.named_buffers() if name in saved]


def changing_tensors(task: Task) -> Tensors:
    """What training is known to change: parameters with requires_grad on, and saved buffers."""
    model = task.model
    buffers = {plain_name(model, name): model.get_buffer(name) for name in saved_buffers(model)}
    return {**parameters_of(task, trained=True), **buffers}


def copies(tensors: Tensors) -> Tensors:
    return {name: tensor.detach().to("cpu", copy=True) for name, tensor in tensors.items()}


def _left_in_eval(module: torch.nn.Module) -> list[torch.nn.Module]:
    """The parts in eval mode with nothing to train."""

    def is_fixed(part: torch.nn.Module) -> bool:
        return not part.training and not any(one.requires_grad for one in part.parameters())

    if module.training:
        return [part for child in module.children() for part in _left_in_eval(child)]
    if is_fixed(module):
        return [module]
    # One that is only as it was loaded trains with all its dropout, but keeps frozen statistics.
    return [part for part in module.modules() if is_fixed(part) and hasattr(part, "running_mean")]


@dataclass(eq=False)
class Weights:
    """One run's. While it has the model, they are there and not here."""

    parked: Tensors
    variables: Values = field(default_factory=dict)


class SharedModel:
    def __init__(self, task: Task, device: torch.device, budget: int, anew: Callable[[], Task]) -> None:
        self._modules = [part for part in (task.model, task.loss) if isinstance(part, torch.nn.Module)]
        for module in self._modules:
            if any(map(torch.nn.parameter.is_lazy, module.parameters())):
                raise InputError("model", "it has lazy layers; pass one batch through it before returning it")
            module.to(device)
        self.module = task.model
        if isinstance(task.loss, torch.nn.Module):
            for parameter in set(task.loss.parameters()) - set(
                named_parameters(task.model, task.loss).values()
            ):
                parameter.requires_grad_(False)
        self.trained, self.fixed = parameters_of(task, trained=True), parameters_of(task, trained=False)
        if not self.trained:
            raise InputError("model", "it has no parameter with requires_grad on, so nothing can be trained")
        self._buffers = {plain_name(task.model, name): name for name in saved_buffers(task.model)}
        self._in_eval = [part for module in self._modules for part in _left_in_eval(module)]
        self.side = SideState(task, self.trained | self.buffers(), budget, anew)
        self._holder: Weights | None = None
        self._training: bool | None = None

    def buffers(self) -> Tensors:
        # Looked up each time, since a layer may replace its buffer.
        return {name: self.module.get_buffer(own) for name, own in self._buffers.items()}

    def tensors(self) -> Tensors:
        return {
            **self.trained,
            **self.buffers(),
            **{name: self.side.tensors[name] for name in self.side.changing()},
        }

    def tensors_of(self, weights: Weights) -> Tensors:
        return self.tensors() if weights is self._holder else weights.parked

    def variables_of(self, weights: Weights) -> Values:
        return self.side.changed_variables() if weights is self._holder else weights.variables

    def fill(self, tensors: Tensors) -> None:
        # Copied into place, so that tied weights, flattened RNNs and compiled graphs stay as they are.
        own = {**self.side.tensors, **self.trained, **self.buffers()}
        for name, values in tensors.items():
            self.side.stop_watching(name)
            if own[name].shape == values.shape:
                own[name].detach().copy_(values)
            else:
                own[name].data = values.to(own[name].device, copy=True)

    def park(self) -> None:
        if self._holder:
            self._holder.parked, self._holder.variables = (
                copies(self.tensors()),
                self.side.changed_variables(),
            )
            self._holder = None

    def reset(self, weights: Weights) -> None:
        """Leaves nothing of any other run."""
        self.park()
        self.side.variables.assign(weights.variables)
        self.fill(self.side.changing() | weights.parked)

    def lend(self, weights: Weights, training: bool) -> None:
        if weights is not self._holder:
            self.reset(weights)
            self._holder, weights.parked = weights, {}
        self.set_mode(training)

    def set_mode(self, training: bool) -> None:
        if training != self._training:
            for module in self._modules:
                module.train(training)
            for part in self._in_eval:
                part.eval()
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
        own = self.side.tensors | self.fixed | self.trained | self.buffers()
        saved = self.module.state_dict(keep_vars=True)
        known = {plain_name(self.module, key): one for key, one in saved.items()} | own
        names = {id(tensor): name for name, tensor in own.items()}
        found = {}
        for key, values in stored.items():
            if (target := known.get(plain_name(self.module, key), known.get(key))) is None:
                raise InputError("", f'the file has "{key}", which the model lacks')
            if values.shape != target.shape:
                raise InputError(
                    "", f"{key} is {list(values.shape)} in the file and {list(target.shape)} in the model"
                )
            name = names.get(id(target), key)
            if name in first or (name in self.side.tensors and not self.side.is_first(name, values)):
                found[name] = values
        in_model = {id(one) for one in saved.values()}
        for name, values in first.items():
            # A loss's parameters may start afresh, since a model's own files do not have them.
            if (
                name not in found
                and id(own[name]) in in_model
                and (values.is_floating_point() or name in self.trained)
            ):
                raise InputError("", f"the file has no {name}")
        return first | found
