"""Many small tasks, each chosen by `model.function`. All train the parameters 0.* and 3.*."""

from __future__ import annotations

import collections
import ctypes
import dataclasses
import itertools
import os
import random
import sys
import time
from pathlib import Path

import helper
import torch
from torch import nn
from torch.nn.functional import cross_entropy
from torch.utils.data import DataLoader, TensorDataset

import lrlab

try:
    import numpy
except ImportError:
    numpy = None

print("the script runs in", Path.cwd().name, "with", sys.argv[1:])
X = torch.randn(80, 4)
Y = (X[:, 0] > 0).long()
PAIRS = list(zip(X.split(8), Y.split(8), strict=True))


def network():
    return nn.Sequential(nn.Linear(4, 8), nn.BatchNorm1d(8, affine=False), nn.Dropout(0.2), nn.Linear(8, 2))


def noise():
    return 0.1 * (random.random() + torch.rand(()).item() + (numpy.random.rand() if numpy else 0))


class Augmented(TensorDataset):
    def __getitem__(self, index):
        return X[index] + noise(), Y[index]


def task():
    return network(), PAIRS, cross_entropy, PAIRS


class Sleepy(TensorDataset):
    def __getitem__(self, index):
        time.sleep(0.01)
        return super().__getitem__(index)


def slow_loader():
    return network(), DataLoader(Sleepy(X, Y), batch_size=8), cross_entropy


def counted():
    print("counted() is called")
    return task()


def pretrained():
    print("pretrained() is called")
    torch.manual_seed(7)
    return task()


def random_everywhere(**options):
    def step(model, batch):
        return cross_entropy(model(batch[0].add_(noise())), batch[1])

    return network(), DataLoader(Augmented(X), 8, shuffle=True, **options), None, PAIRS, step


def own_generator():
    return random_everywhere(generator=torch.Generator())


def workers():
    def announce(_):
        os.write(1, f"worker {os.getpid()}\n".encode())

    return random_everywhere(num_workers=1, persistent_workers=True, worker_init_fn=announce)


class Unsized:
    def __init__(self, draw):
        self.draw = draw

    def __iter__(self):
        return ((x + self.draw(), y) for x, y in PAIRS)


def unsized():
    return network(), Unsized(noise), cross_entropy


def unrepeatable():
    return network(), Unsized(random.SystemRandom().random), cross_entropy


def one_shot():
    return network(), ((x + noise(), y) for x, y in itertools.cycle(PAIRS)), cross_entropy


def short_generator():
    return network(), iter(PAIRS), cross_entropy


class Keyed(nn.Sequential):
    def forward(self, x, labels=None):
        logits = super().forward(x)
        return {"logits": logits} | ({} if labels is None else {"loss": cross_entropy(logits, labels)})


def dict_batches(loss=None):
    batches = [collections.UserDict(x=x, labels=y) for x, y in PAIRS]
    return Keyed(*network()), batches, loss, batches


def dict_batches_with_a_loss():
    return dict_batches(cross_entropy)


@dataclasses.dataclass(frozen=True)
class Example:
    parts: dict[str, list]


def nested_batches():
    def step(model, batch):
        x, y = batch.parts.pop("pair")
        scores = model(x)
        return cross_entropy(scores, y), (scores.argmax(1) == y).float().mean()

    batches = [Example({"pair": list(pair), "note": ["text", 1]}) for pair in PAIRS]
    return lrlab.Task(network(), batches, validation=batches, step=step)


def regression():
    pairs = [(x, x[:, :2]) for x, _ in PAIRS]
    return network(), pairs, nn.MSELoss(), pairs


def adapted():
    """As under LoRA: a fixed layer, and one that is tied to another."""
    model = network().extend([nn.Linear(2, 2).requires_grad_(False), nn.Identity()])
    model[5].twin = model[0].weight
    fixed = model[4].weight.clone()

    def step(model, batch):
        assert torch.equal(model[4].weight, fixed) and model[4].weight.grad is None
        return cross_entropy(model(batch[0]), batch[1])

    return model, PAIRS, None, step


def bfloat16():
    def loss(scores, y):
        assert scores.dtype == torch.bfloat16
        return cross_entropy(scores, y)

    return lrlab.Task(network(), PAIRS, loss, autocast=torch.bfloat16)


def float16():
    def step(model, batch):
        with torch.autocast("cpu", torch.float16):
            return cross_entropy(model(batch[0]), batch[1])

    scaler = torch.amp.GradScaler("cpu", init_scale=2.0**22, growth_interval=4)
    return lrlab.Task(network(), PAIRS, step=step, scaler=scaler)


def noisy():
    def loss(scores, y):
        print('{"type": "ended"} from print')
        os.write(1, b"from the descriptor\n")
        ctypes.CDLL(None).printf(b"from C\n")
        os.system("echo from a child; cat")
        return cross_entropy(scores, y)

    return network(), PAIRS, loss


def raises():
    return network(), PAIRS, lambda scores, y: helper.complain()


def raises_in_a_worker():
    return network(), DataLoader(PAIRS, collate_fn=lambda _: helper.complain(), num_workers=1), cross_entropy


def exits():
    sys.exit(3)


def asks():
    input("Which? ")


def sleeps():
    print("asleep")
    time.sleep(600)


def endless_validation():
    class Endless:
        def __iter__(self):
            print("validating")
            return itertools.cycle(PAIRS)

    return network(), PAIRS, cross_entropy, Endless()


WRONG = {
    "only_a_model": lambda: network(),
    "loader_first": lambda: (PAIRS, network(), cross_entropy),
    "a_data_set": lambda: (network(), TensorDataset(X, Y), cross_entropy),
    "a_loss_class": lambda: (network(), PAIRS, nn.CrossEntropyLoss),
    "no_loss": lambda: (network(), PAIRS),
    "no_batches": lambda: (network(), [], cross_entropy),
    "no_targets": lambda: (network(), [X], cross_entropy),
    "a_loss_for_each_row": lambda: (network(), PAIRS, nn.CrossEntropyLoss(reduction="none")),
    "a_float_loss": lambda: (network(), PAIRS, lambda scores, y: 1.0),
    "a_detached_loss": lambda: (network(), PAIRS, lambda scores, y: scores.detach().sum()),
    "all_fixed": lambda: (network().requires_grad_(False), PAIRS, cross_entropy),
    "one_shot_validation": lambda: (network(), PAIRS, cross_entropy, iter(PAIRS)),
}
globals().update(WRONG)


def own_average():
    def step(model, batch):
        loss = cross_entropy(model(batch[0]), batch[1])
        return {"loss": loss, "loss_ema": loss / 2}

    return lrlab.Task(network(), PAIRS, validation=PAIRS, step=step)


def named_measures():
    def step(model, batch):
        scores = model(batch[0])
        loss = cross_entropy(scores, batch[1])
        rare = {"rare": 7} if torch.equal(batch[0], PAIRS[0][0]) else {}
        return {"loss": loss, "twice": 2 * loss, "logits": scores, "note": "text", "step": 5, **rare}

    return lrlab.Task(network(), PAIRS, validation=PAIRS, step=step)
