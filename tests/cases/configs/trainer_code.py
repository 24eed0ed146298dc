"""Runs single definitions of a trainer's source, so that its many dependencies need not be installed."""

import ast
import json
import logging
import math
from pathlib import Path

import torch


def definitions(file, names, **given):
    """The functions and classes of those names, at any depth of the file, in a namespace with `given`."""
    found = [
        node for node in ast.walk(ast.parse(Path(file).read_text())) if getattr(node, "name", None) in names
    ]
    space = {
        "math": math,
        "torch": torch,
        "logger": logging.getLogger("quiet"),
        "__name__": "__main__",
    } | given
    lazy = ast.parse("from __future__ import annotations").body
    exec(compile(ast.Module(lazy + found, []), str(file), "exec"), space)
    return space


def optimizer_at(lr, kind=torch.optim.AdamW):
    return kind([torch.zeros(1, requires_grad=True)], lr=lr)


def rates_of(optimizer, steps, after_update):
    rates = []
    for step in range(steps):
        rates.append(optimizer.param_groups[0]["lr"])
        optimizer.step()
        after_update(step)
    return rates


def as_yaml(settings):
    return "".join(f"{key}: {json.dumps(value)}\n" for key, value in settings.items())


def as_toml(settings):
    return "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items())


def as_flags(program, settings):
    def words(value):
        return (
            ""
            if value is True
            else "".join(f" {one}" for one in (value if isinstance(value, list) else [value]))
        )

    return (
        program
        + "".join(f" --{key.replace('_', '-')}{words(value)}" for key, value in settings.items())
        + "\n"
    )


def write_cases(file, cases):
    Path(file).write_text("[\n" + ",\n".join(json.dumps(case) for case in cases) + "\n]\n")
