"""What the targets that run on torch must do besides."""

import math
import sys

from designs import GROUPED, ONE_CYCLE, RATES, RUN, VALLEY
from target_case import TargetContract, Trainee
from torch_case import torch


class TorchTrainee(Trainee):
    """They give `fit(model, project, updates, *flags)`, which trains for at least that many updates."""

    def record(self, model, project, updates, flags, read):
        """What `read` makes of the optimizer at each update."""
        records, depth = [], 0

        def enter(*_):
            nonlocal depth
            depth += 1

        def leave(optimizer, *_):
            nonlocal depth
            depth -= 1
            # An export tries its optimizers on a probe, to see what state they keep.
            own = {id(one) for group in optimizer.param_groups for one in group["params"]}
            if depth == 0 and own & set(map(id, model.parameters())):
                records.append(read(optimizer))

        hooks = sys.modules["torch.optim.optimizer"]
        with hooks.register_optimizer_step_pre_hook(enter), hooks.register_optimizer_step_post_hook(leave):
            self.fit(model, project, updates, *flags)
        return records[:updates]

    def applied(self, project, updates, *flags):
        model = TwoLayers()
        names = {id(parameter): name for name, parameter in model.named_parameters()}

        def read(optimizer):
            return {
                names[id(p)]: values_of(group) for group in optimizer.param_groups for p in group["params"]
            }

        return self.record(model, project, updates, flags, read)

    def path(self, project):
        model = Valley(project["model"]["start"])
        after = self.record(model, project, project["steps"], (), lambda _: [model.x.item(), model.y.item()])
        return [[float(value) for value in project["model"]["start"]], *after[:-1]]


class TorchContract(TorchTrainee, TargetContract):
    def test_momentum_follows_the_rate(self):
        for kind in "sgd", "adamw":
            design = {"optimizer": {"kind": kind}, "lr": ONE_CYCLE, "momentum": {"kind": "mirror"}}
            self.assert_applies({**RUN, **design, "accumulate": 2})

    def test_groups_on_every_channel(self):
        self.assert_applies({**RUN, **GROUPED, "accumulate": 2})

    def test_the_trainer_adds_no_clipping_or_decay_of_its_own(self):
        design = {**VALLEY, "optimizer": {"kind": "adamw"}, "lr": RATES["linear"], "accumulate": 2}
        self.assert_walks_like_the_engine(design)
        self.assert_walks_like_the_engine({**design, "clip_norm": 30})

    def test_switches_intervals_thawing_and_clipping(self):
        optimizers = [{"kind": "adam", "interval": 2, "average": True}, {"kind": "lion", "at": 13}]
        groups = [
            {"name": "x", "match": ["x"], "frozen": 5},
            {"name": "y", "match": ["y"], "optimizer": optimizers},
        ]
        self.assert_walks_like_the_engine({**VALLEY, "groups": groups, "clip_norm": 30, "accumulate": 2})


class TwoLayers(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.fc1, self.fc2 = torch.nn.Linear(1, 1), torch.nn.Linear(1, 1)

    def forward(self):
        return sum(parameter.sum() for parameter in self.parameters())


class Valley(torch.nn.Module):
    def __init__(self, start):
        super().__init__()
        self.x, self.y = (torch.nn.Parameter(torch.tensor(value, dtype=torch.float64)) for value in start)

    def forward(self):
        return (1 - self.x) ** 2 + 100 * (self.y - self.x**2) ** 2


def values_of(group):
    momentum, beta2 = group.get("betas", (group.get("momentum"), group.get("alpha", group.get("rho"))))
    return {"lr": group["lr"], "momentum": momentum, "beta2": beta2, "weight_decay": group["weight_decay"]}


def epochs_for(updates):
    return math.ceil(updates / RUN["steps_per_epoch"])


def epoch_of_rows(project):
    """Enough for one epoch in batches of two."""
    return [torch.zeros(1)] * (2 * RUN["steps_per_epoch"] * project.get("accumulate", 1))
