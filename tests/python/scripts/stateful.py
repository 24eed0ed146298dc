"""Tasks that have state besides their trained parameters. All train 0.*."""

import copy
import ctypes
import functools
import time
from collections import deque

import numpy as np
import torch
from torch import nn
from torch.nn.functional import cross_entropy, mse_loss

import lrlab

X = torch.randn(80, 4)
PAIRS = list(zip(X.split(8), (X[:, 0] > 0).long().split(8), strict=True))
NAMES = ["0.weight", "0.bias"]
steps_taken = 0


def follow(teacher, student, batch):
    for mean, weight in zip(teacher.parameters(), student.parameters(), strict=True):
        mean.data.lerp_(weight.data, 0.1)
    return cross_entropy(student(batch[0]), batch[1]) + mse_loss(student(batch[0]), teacher(batch[0]))


def teacher_inside():
    model = nn.Sequential(student := nn.Linear(4, 2), copy.deepcopy(student).requires_grad_(False))
    return lrlab.Task(model, PAIRS, step=lambda model, batch: follow(model[1], model[0], batch))


def teacher_outside():
    model = nn.Sequential(nn.Linear(4, 2))
    teacher = copy.deepcopy(model).requires_grad_(False)
    return lrlab.Task(model, PAIRS, step=lambda model, batch: follow(teacher, model, batch))


def counters():
    def step(model, batch):
        global steps_taken
        steps_taken += 1
        model.seen += 2
        return cross_entropy(model(batch[0]), batch[1]) * min(1, (steps_taken + model.seen) / 60)

    model = nn.Sequential(nn.Linear(4, 2))
    model.seen = 0
    return lrlab.Task(model, PAIRS, step=step)


class Average:
    def __init__(self, student):
        self.teacher = copy.deepcopy(student).requires_grad_(False)


def teacher_behind_a_partial():
    @torch.autocast("cpu", enabled=False)
    def step(model, batch, average):
        return follow(average.teacher, model, batch)

    model = nn.Sequential(nn.Linear(4, 2))
    return lrlab.Task(model, PAIRS, step=functools.partial(step, average=Average(model)))


def replaced_tensors():
    def step(model, batch):
        scores = model(batch[0])
        model.centre = 0.9 * getattr(model, "centre", 0) + 0.1 * scores.detach().mean(0)
        return cross_entropy(scores - model.centre, batch[1])

    return lrlab.Task(nn.Sequential(nn.Linear(4, 2)), PAIRS, step=step)


def averages_in_a_dict():
    model = nn.Sequential(nn.Linear(4, 2))
    averages = {name: one.detach().clone() for name, one in model.named_parameters()}
    averages |= {f"other {index}": torch.zeros(1) for index in range(100)}

    def step(model, batch):
        for name, one in model.named_parameters():
            averages[name].lerp_(one.detach(), 0.1)
        teachers = torch.func.functional_call(model, {name: averages[name] for name in NAMES}, batch[0])
        return cross_entropy(model(batch[0]), batch[1]) + mse_loss(model(batch[0]), teachers)

    return lrlab.Task(model, PAIRS, step=step)


def filled_containers():
    state = {"steps": 0, "judge": nn.Softmax(1)}
    recent, history, seen = deque([torch.zeros(2)], maxlen=3), [], set()

    def step(model, batch):
        scores = model(batch[0])
        state["steps"] += 1
        recent.append(state["judge"](scores).detach().mean(0))
        seen.add(state["steps"] // 5)
        loss = cross_entropy(scores - sum(recent), batch[1]) * min(1, (state["steps"] + len(seen)) / 20)
        history.append({"loss": loss.item()})
        return loss / (1 + sum(one["loss"] for one in history))

    return lrlab.Task(nn.Sequential(nn.Linear(4, 2)), PAIRS, step=step)


def counts_in_an_array():
    counts = np.ones(2, dtype=np.int64)

    def step(model, batch):
        np.add.at(counts, batch[1].numpy(), 1)
        return cross_entropy(model(batch[0]), batch[1]) * min(1, counts.sum() / 200)

    return lrlab.Task(nn.Sequential(nn.Linear(4, 2)), PAIRS, step=step)


def second_optimizer():
    critic = nn.Linear(2, 1)
    optimizer = torch.optim.Adam(critic.parameters(), 0.1)
    decay = torch.optim.lr_scheduler.ExponentialLR(optimizer, 0.9)

    def step(model, batch):
        scores = model(batch[0])
        optimizer.zero_grad()
        mse_loss(critic(scores.detach()), batch[0][:, :1]).backward()
        optimizer.step()
        decay.step()
        return cross_entropy(scores, batch[1]) + critic(scores).square().mean()

    return lrlab.Task(nn.Sequential(nn.Linear(4, 2)), PAIRS, step=step)


def hook_added_once():
    hooked = False

    def step(model, batch):
        nonlocal hooked
        if not hooked:
            hooked = bool(model[0].register_forward_hook(lambda _module, _inputs, outputs: 2 * outputs))
        return cross_entropy(model(batch[0]), batch[1])

    return lrlab.Task(nn.Sequential(nn.Linear(4, 2)), PAIRS, step=step)


def plain():
    return nn.Sequential(nn.Linear(4, 2)), PAIRS, cross_entropy


def wrapped():
    return torch.compile(nn.DataParallel(plain()[0]), backend="eager"), PAIRS, cross_entropy


class Tempered(nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = nn.Parameter(torch.zeros(1))
        self.register_buffer("of_classes", torch.ones(2))
        self.judge = nn.BatchNorm1d(2).eval()

    def forward(self, scores, classes):
        return cross_entropy(self.judge(scores) * self.scale, classes, self.of_classes)


def learning_loss():
    return plain()[0], PAIRS, Tempered()


def frozen_body():
    model = nn.Sequential(nn.Linear(4, 2), nn.BatchNorm1d(2).requires_grad_(False).eval(), nn.Dropout(0.1))

    def step(model, batch):
        assert [part.training for part in model] == [True, False, True]
        return cross_entropy(model(batch[0]), batch[1])

    return lrlab.Task(model, PAIRS, step=step)


def hangs_by(hang):
    model = plain()[0]
    model.seen = 0

    def step(model, batch):
        model.seen += 1
        if model.seen > 20:
            print("hanging")
            hang()
        return cross_entropy(model(batch[0]), batch[1])

    return lrlab.Task(model, PAIRS, step=step)


def hangs():
    return hangs_by(lambda: time.sleep(1000))


def hangs_outside_python():
    def deadlock():
        mutex = ctypes.create_string_buffer(64)
        for _ in range(2):
            ctypes.CDLL(None).pthread_mutex_lock(mutex)

    return hangs_by(deadlock)
