"""How much worse a run ends at the suggested peak than at the best peak of a grid search.

The grid has four peaks a decade and three seeds, and a run that diverges counts as an untrained model.
Usage: finder_regret.py LRLAB_CLI
"""

import csv
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

SEEDS = range(8)
UNTRAINED = 2.3
MIRROR = {"kind": "mirror"}


def task(layers, optimizer, batch, steps, lowest, lr=None, channels=None, **more):
    """The grid covers two and a half decades from `lowest`."""
    model = {"kind": "cnn", "channels": channels} if channels else {"kind": "mlp"}
    project = {
        "lrlab": 1,
        "data": {"source": "fashion-mnist", "batch_size": batch},
        "model": model | {"hidden": layers},
        "steps": steps,
        "optimizer": optimizer if isinstance(optimizer, dict) else {"kind": optimizer},
        "lr": (lr or {"kind": "one_cycle"}) | {"peak": 1e-3},
    }
    return project | more, lowest


COSINE = {"kind": "cosine", "warmup": "5%"}
NESTEROV = {"kind": "sgd", "nesterov": True}
# The finder's constants were chosen on tasks like these.
SEEN = [
    task([256, 128], "adamw", 64, 937, 3e-4, momentum=MIRROR),
    task([256, 128], "sgd", 64, 937, 3e-3, momentum=MIRROR),
    task([128], "rmsprop", 128, 936, 1e-4),
    task([64, 64, 64, 64], "sgd", 64, 1874, 1e-2),
    task([64, 32], "adam", 32, 1875, 3e-4),
    task([128], "adamw", 256, 468, 1e-3),
    task([64, 32], "lion", 64, 937, 3e-5),
    task([64, 32], "adagrad", 64, 937, 3e-3),
    task([], "sgd", 64, 937, 1e-3, momentum=0.9),
    task([64, 32], "adamw", 64, 4000, 3e-4, COSINE),
    task([64, 32], NESTEROV, 16, 2000, 1e-3, momentum=0.9),
    task([128], "sgd", 512, 468, 3e-3, momentum=0.9),
    task([48, 48, 48], "radam", 128, 1400, 1e-3, {"kind": "wsd", "warmup": "5%", "decay": "30%"}),
    task([32, 32], "adam", 64, 920, 1e-3, data={"source": "spirals", "batch_size": 64}),
]
# These were first run after the constants were fixed.
UNSEEN = [
    task([96, 48], "nadam", 48, 1500, 3e-4, {"kind": "linear", "warmup": "10%"}),
    task([200], "adamax", 100, 1200, 3e-4, {"kind": "torch_one_cycle"}),
    task([150, 50], "radam", 80, 2200, 3e-4, {"kind": "linear", "warmup": "3%"}),
    task([128, 64, 32], "sgd", 32, 3000, 3e-3, COSINE),
    task([100], "adadelta", 64, 937, 1e-1),
    task([80, 40], "rmsprop", 32, 1875, 3e-5, momentum=0.9),
    task([32], "adamw", 32, 600, 1e-3, channels=[8, 16]),
    task([32], "sgd", 64, 500, 3e-3, channels=[8, 16], momentum=0.9),
]


def call(*arguments):
    command = [sys.argv[1], *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def grid_of(file, lowest):
    """The logarithms of the peaks, and the mean validation loss at each."""
    losses = {}
    table = call("sweep", file, "--vary", f"lr={lowest}:{lowest * 10**2.5}:11", "--vary", "seed=0,1,2")
    for row in csv.DictReader(table.splitlines()):
        loss = UNTRAINED if row["status"] == "diverged" else min(float(row["val_loss"]), UNTRAINED)
        losses.setdefault(float(row["lr"]), []).append(loss)
    return np.log(list(losses)), np.array([statistics.mean(seeds) for seeds in losses.values()])


def title_of(project):
    model, optimizer = project["model"], project["optimizer"]
    widths = ", ".join(map(str, model.get("channels", []) + model["hidden"]))
    momentum = "Nesterov" if optimizer.get("nesterov") else "momentum" * ("momentum" in project)
    parts = [
        f"{model['kind'].upper()} {widths}" if widths else "linear",
        f"{optimizer['kind']} {momentum}".strip(),
        project["lr"]["kind"],
        project["data"]["batch_size"],
        f"{project['steps']:,}",
    ]
    return "spirals: " * (project["data"]["source"] == "spirals") + "; ".join(map(str, parts))


def report(project, lowest, file):
    file.write_text(json.dumps(project))
    peaks, losses = grid_of(file, lowest)
    found = [json.loads(call("find", file, "--seed", seed)) for seed in SEEDS]

    def regrets(rates):
        at = [np.interp(np.log(rate), peaks, losses) if rate else UNTRAINED for rate in rates]
        return np.array(at) / losses.min() - 1

    own = regrets(one["suggestion"] for one in found)
    valley = regrets(one["rules"]["valley"] for one in found)
    steps = max(one["steps_used"] for one in found)
    figures = f"{np.median(own):.1%} | {own.max():.1%} | {steps:,} | {np.median(valley):.0%}"
    print(f"| {title_of(project)} | {figures} |", flush=True)


def main():
    print("| Model; optimizer; curve; batch; steps | Median regret | Worst | Most steps | Valley rule |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for project, lowest in SEEN + UNSEEN:
            report(project, lowest, Path(folder) / "project.json")


if __name__ == "__main__":
    main()
