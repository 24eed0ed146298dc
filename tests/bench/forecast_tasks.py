"""The errors of `lrlab-cli forecast` away from language models.

Usage: forecast_tasks.py LRLAB_CLI [LOG...]

With no LOG, it trains small tasks under 16 schedules, and forecasts 13 of them from the other three.
Otherwise it forecasts the second half of each log's training loss from the first.
"""

import json
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from forecast_scores import Run, Score, band_text, call, errors_text

FASHION = {"source": "fashion-mnist"}
ADAMW = {"optimizer": {"kind": "adamw"}, "weight_decay": 0.01}
SGD = {"optimizer": {"kind": "sgd"}, "momentum": 0.9, "weight_decay": 5e-4}
BODY = {"kind": "mlp", "hidden": [128, 64]}
PRETRAINING = {"data": FASHION | {"classes": [0, 1, 2, 3, 5, 6, 7, 8]}, "model": BODY, "epochs": 2}
# Each with its peak and its shortest length.
TASKS = {
    "CNN, SGD": (SGD | {"model": {"kind": "cnn", "channels": [8, 16], "hidden": [64]}}, 0.03, 1500),
    "MLP, AdamW": (ADAMW | {"model": {"kind": "mlp", "hidden": [64, 32]}}, 0.003, 2000),
    "Fine-tuning": (
        ADAMW | {"model": BODY | {"weights": "base/weights.safetensors", "new_head": True}},
        0.002,
        500,
    ),
    "Two classes, 20 epochs": (ADAMW | {"data": FASHION | {"classes": [0, 6]}, "model": BODY}, 0.003, 3750),
}
SHAPES = [
    {"kind": "wsd", "decay": "20%"},
    {"kind": "cosine"},
    {"kind": "linear"},
    {"kind": "wsd", "decay": 0},
]
# By shape, share of the peak and times the length.
TAUGHT = [(0, 1, 1), (1, 1, 1), (2, 0.5, 1)]
ALL = [(shape, *size) for shape in range(len(SHAPES)) for size in [(1, 1), (0.5, 1), (1, 2), (1, 4)]]


def train(folder, project):
    file = folder.with_name(folder.name + ".json")
    file.write_text(json.dumps({"lrlab": 1, "data": FASHION} | project))
    output, refusal = call("train", file, "--out", folder, "--threads", 1)
    if output is None:
        sys.exit(refusal)
    return folder


def report_task(name, home):
    task, peak, steps = TASKS[name]

    def trained(choice):
        shape, share, times = choice
        rate = SHAPES[shape] | {"peak": share * peak, "warmup": "3%"}
        return train(
            home / f"{name} {choice}", task | {"steps": times * steps, "validate_every": "4%", "lr": rate}
        )

    with ThreadPoolExecutor(2) as pool:
        folders = dict(zip(ALL, pool.map(trained, ALL), strict=True))
    for loss in "val_loss", "loss":
        runs = {choice: Run.read(folder / "metrics.csv", loss) for choice, folder in folders.items()}
        logs = [runs.pop(choice).write(home / f"{choice}.csv") for choice in TAUGHT]
        forecasts = [(run, *run.forecast_from(logs, task["weight_decay"])) for run in runs.values()]
        scores = [Score.of(run, found, run.steps / 10) for run, found, _ in forecasts if found is not None]
        outcome = f"{errors_text(scores)} | {band_text(scores)}" if scores else forecasts[0][2]
        print(f"| {name} | {loss} | {outcome} |", flush=True)


def report_log(path, home):
    run = Run.read(path, "loss")
    forecast, refusal = run.forecast_from([run.write(home / "half.csv", 0.5)], 0)
    if forecast is None:
        print(f"| {path} | {refusal} |")
        return
    score = Score.of(run, forecast, run.steps / 2)
    steps, losses = run.losses
    halfway = losses[np.abs(steps / run.steps - 0.475) <= 0.025]
    fall = (halfway.mean() if len(halfway) else np.nan) - losses[steps >= 0.95 * steps[-1]].mean()
    print(f"| {path} | fell by {fall:.4f} | {errors_text([score])} | {band_text([score])} |", flush=True)


def main():
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        print("| Runs | Loss | Error | At the end | Band | Held |")
        for path in sys.argv[2:]:
            report_log(path, home)
        if not sys.argv[2:]:
            train(home / "base", ADAMW | PRETRAINING | {"lr": {"kind": "one_cycle", "peak": 0.005}})
            for name in TASKS:
                report_task(name, home)


if __name__ == "__main__":
    main()
