"""Every optimizer at the best design that `lrlab-cli tune` finds for it, on three tasks.

Usage: optimizer_table.py LRLAB_CLI [ROW...]
"""

import json
import sys
import tempfile

from search_tasks import FASHION, PYTHON, Task, call, design, mean_losses

BUDGET = "4000%"
BLOWN_UP = 100
NEW_SEEDS = range(1000, 1004)
TEXT = {"source": "text", "path": "text.txt", "context": 32, "validation": 0.02}
TRANSFORMER = {"kind": "transformer", "width": 32, "depth": 1, "heads": 2}
TASKS = [
    Task("Fashion-MNIST", design(FASHION, 64, [64, 32], "adamw", 937)),
    Task("Digits", design("digits", 32, [64, 32], "adamw", 500)),
    Task("Text", design(TEXT, 16, TRANSFORMER, "adamw", 500)),
]
OTHERS = {"name": "others", "match": ["*bias", "*norm*"], "optimizer": {"kind": "adamw"}, "lr_scale": 0.3}
STARTS = {
    "sgd": {"momentum": 0.9},
    "ftrl": {"lr": 0.3},
    "adagrad_da": {"lr": 0.3},
    "lbfgs": {
        "optimizer": {"kind": "lbfgs", "line_search": "strong_wolfe", "max_iter": 4, "history_size": 10}
    },
    "adamw, cautious": {"optimizer": {"kind": "adamw", "cautious": True}},
    "adamw with ema 0.99": {"optimizer": {"kind": "adamw"}, "ema": 0.99},
}


def project_of(task, row):
    project = task.project | {"optimizer": {"kind": row}} | STARTS.get(row, {})
    if row == "muon":
        others = OTHERS if task.title == "Text" else OTHERS | {"match": ["*bias"]}
        project["groups"] = [others, {"name": "matrices", "match": ["*"]}]
    return project


def cell(task, row):
    with tempfile.TemporaryDirectory() as folder:
        file = Task(row, project_of(task, row)).save(folder)
        if row == "trust_ncg":
            # It has no rate for Tune to start from.
            return f"{mean_losses(file, NEW_SEEDS)[0]:.3f} untuned"
        report = json.loads(call("tune", file, "--budget", BUDGET, "-o", best := file.with_name("best.json")))
        chosen = next(one for one in report["candidates"] if one["name"] == report["best"])
        shape = chosen["shape"] or ("constant" if "lr" in STARTS.get(row, {}) else "one_cycle")
        loss = mean_losses(best, NEW_SEEDS)[0]
        return f"{f'{loss:.3f}' if loss < BLOWN_UP else 'diverged'} {shape} {chosen['peak']:g}"


def main():
    kinds = json.loads((PYTHON / "lrlab/registry.json").read_text())["optimizers"]
    print(f"| Optimizer | {' | '.join(task.title for task in TASKS)} |\n|---|---|---|---|")
    for row in sys.argv[2:] or dict.fromkeys([*kinds, *STARTS]):
        print(f"| {row} | {' | '.join(cell(task, row) for task in TASKS)} |", flush=True)


if __name__ == "__main__":
    main()
