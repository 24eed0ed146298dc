"""The projects that the range finder and Tune are judged on, and how their runs are scored."""

import csv
import json
import os
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn import datasets

PYTHON = Path(__file__).resolve().parents[2] / "resources/python"
FASHION = {"source": "fashion-mnist"}
MIRROR = {"kind": "mirror"}
COSINE = {"kind": "cosine", "warmup": "5%"}


@dataclass(frozen=True)
class Task:
    title: str
    project: dict
    # The grid of peaks has this many, four a decade from the lowest.
    lowest: float = 1e-4
    peaks: int = 11
    grid_seeds: tuple = (0, 1, 2)
    finds: int = 5
    budget: str = ""

    def save(self, folder):
        """Returns the project's file, with its data beside it."""
        path = self.project.get("data", {}).get("path", "")
        if path.endswith(".csv"):
            inputs, targets = table(Path(path).stem)
            with (Path(folder) / path).open("w", newline="") as file:
                rows = csv.writer(file)
                rows.writerow([*(f"x{column}" for column in range(inputs.shape[1])), "target"])
                for row, target in zip(inputs.tolist(), targets.tolist(), strict=True):
                    rows.writerow([*row, f"class {target}" if isinstance(target, int) else target])
        elif path:
            (Path(folder) / path).write_bytes(text())
        file = Path(folder) / "project.json"
        file.write_text(json.dumps(self.project))
        return file


def table(name):
    """One of the public tables that come with scikit-learn. Whole targets are classes."""
    return getattr(datasets, f"load_{name}")(return_X_y=True)


def text():
    """Two megabytes of Python's own source."""
    return b"".join(file.read_bytes() for file in sorted(Path(os.__file__).parent.glob("*.py")))[:2_000_000]


def design(data, batch, model, optimizer, steps, lr=None, **more):
    """`data` may be the name of a `table`, and `model` the widths of an MLP."""
    data = {"source": "csv", "path": f"{data}.csv", "target": "target"} if isinstance(data, str) else data
    return {
        "lrlab": 1,
        "data": data | {"batch_size": batch},
        "model": {"kind": "mlp", "hidden": model} if isinstance(model, list) else model,
        "steps": steps,
        "validate_every": "100%",
        "optimizer": {"kind": optimizer},
        "lr": (lr or {"kind": "one_cycle"}) | {"peak": 1e-3},
        **more,
    }


def call(*arguments):
    command = [
        sys.argv[1],
        *map(str, arguments),
        "--device",
        "cpu",
        "--allow-python",
        "--python",
        sys.executable,
    ]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def mean_losses(file, seeds, peaks=()):
    """The final validation loss over the seeds, at each peak or else at the design's own."""
    axes = ["--vary", "lr=" + ",".join(map(str, peaks))] if peaks else []
    rows = csv.DictReader(
        call("sweep", file, *axes, "--vary", "seed=" + ",".join(map(str, seeds))).splitlines()
    )
    losses = [
        np.inf
        if row["status"] == "diverged"
        else min(float(row["val_loss"]), float(row.get("val_loss_ema", "inf")))
        for row in rows
    ]
    return [
        statistics.mean(losses[start : start + len(seeds)]) for start in range(0, len(losses), len(seeds))
    ]
