"""The optimizer of a design that trains all parameters alike."""

import fnmatch
import warnings

import torch
from design import GROUPS


def make_optimizer(model: torch.nn.Module) -> torch.optim.Optimizer:
    named = dict(model.named_parameters())
    trained = {name: parameter for name, parameter in named.items() if parameter.requires_grad}
    if count := len(named) - len(trained):
        warnings.warn(f"{count} parameters have requires_grad off and are in no group", stacklevel=2)
    # if own_loop
    fitting = [fnmatch.filter(named, pattern) for pattern in GROUPS[0]["match"]]
    if not all(fitting) or set(trained).difference(*fitting):
        raise ValueError(f"each of {GROUPS[0]['match']} must fit a parameter, and together they must fit all")
    # end
    # section optimizer
    return torch.optim.SGD(trained.values())
    # end
