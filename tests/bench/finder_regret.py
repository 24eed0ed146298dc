"""How much worse a run ends at the peak that lrlab, fastai and Lightning suggest than at the best of a grid.

Usage: finder_regret.py LRLAB_CLI [WORD...], where words choose the tasks whose titles have one
"""

import json
import statistics
import sys
import tempfile

import finder_peers
import numpy as np
from search_tasks import COSINE, FASHION, MIRROR, PYTHON, Task, call, design, mean_losses

WSD = {"kind": "wsd", "warmup": "5%", "decay": "30%"}
CNN = {"kind": "cnn", "channels": [8, 16], "hidden": [32]}
TEXT = {"source": "text", "path": "source.txt", "context": 32, "validation": 0.01}
RESNET = {
    "lrlab": 1,
    "model": {"kind": "python", "script": str(PYTHON / "examples/resnet18.py")},
    "steps": 64,
    "validate_every": "100%",
    "optimizer": {"kind": "adamw"},
    "lr": {"kind": "one_cycle", "peak": 1e-3},
}
FEW = {"grid_seeds": (0, 1), "finds": 3}
TASKS = [
    Task("Breast cancer", design("breast_cancer", 32, [64, 32], "adamw", 1000), 1e-5, 21),
    Task("Wine", design("wine", 16, [32], "rmsprop", 300, COSINE), 1e-4, 17),
    Task("Digits", design("digits", 32, [64, 32], "sgd", 2000, momentum=0.9), 1e-3, 13),
    Task("Diabetes", design("diabetes", 32, [64, 32], "adam", 1500, WSD), 1e-5, 21),
    Task("Fashion-MNIST", design(FASHION, 64, [256, 128], "adamw", 937, momentum=MIRROR), 5.6e-4, 7),
    Task("Fashion-MNIST", design(FASHION, 64, [64, 64, 64, 64], "sgd", 1874), 0.1, 7),
    Task("Fashion-MNIST", design(FASHION, 64, [64, 32], "lion", 937), 1e-4, 7),
    Task("Fashion-MNIST", design(FASHION, 64, [64, 32], "adagrad", 937), 1e-2, 7),
    Task("Fashion-MNIST", design(FASHION, 128, [48, 48, 48], "radam", 1400, WSD), 3.2e-3, 7),
    Task("Fashion-MNIST", design(FASHION, 64, CNN, "sgd", 500, momentum=0.9), 1e-2, 7, **FEW),
    Task("Long run", design(FASHION, 64, [32], "adamw", 30_000, COSINE), 3.2e-4, 6, **FEW),
    Task(
        "Text",
        design(TEXT, 16, {"kind": "transformer", "width": 32}, "adamw", 1000, COSINE),
        5.6e-3,
        5,
        **FEW,
    ),
    Task("Pretrained ResNet-18", RESNET, 1e-3, 6, budget="1000%", **FEW),
]


def regrets(file, task, suggestions):
    """For each finder's list. No suggestion, and a run that diverges, count as an untrained model."""
    grid = {task.lowest * 10 ** (place / 4) for place in range(task.peaks)}
    peaks = sorted(grid | {peak for found in suggestions for peak in found if peak})
    untrained = mean_losses(file, [0], [1e-12])[0]
    losses = dict(zip(peaks, np.minimum(mean_losses(file, task.grid_seeds, peaks), untrained), strict=True))
    at = [[losses.get(peak, untrained) for peak in found] for found in suggestions]
    return np.array(at) / min(losses.values()) - 1


def title_of(task):
    project, model = task.project, task.project["model"]
    widths = ", ".join(map(str, model.get("channels", []) + model.get("hidden", [])))
    network = [f"{model['kind'].upper()} {widths}"] if widths else []
    optimizer = project["optimizer"]["kind"] + " with momentum" * ("momentum" in project)
    return "; ".join([task.title, *network, optimizer, project["lr"]["kind"], f"{project['steps']:,}"])


def report(task, folder):
    file, seeds = task.save(folder), range(task.finds)
    budget = ["--budget", task.budget] if task.budget else []
    found = [json.loads(call("find", file, "--seed", seed, *budget)) for seed in seeds]
    suggestions = [[one["suggestion"] for one in found]]
    for peer in (finder_peers.by_fastai, finder_peers.by_lightning):
        suggestions.append([peer(file, task.project, seed) for seed in seeds])
    figures = [f"{np.median(some):.1%} ({some.max():.1%})" for some in regrets(file, task, suggestions)]
    steps = statistics.median(one["steps_used"] for one in found)
    confirmed = f"{sum(one['confirmed'] for one in found)} of {task.finds}"
    print("|", " | ".join([title_of(task), f"{steps:,}", confirmed, *figures]), "|", flush=True)


def main():
    print("| Task; optimizer; curve; steps | Steps spent | Confirmed | lrlab | fastai | Lightning |")
    print("|---|---|---|---|---|---|")
    for task in TASKS:
        if any(word in task.title for word in sys.argv[2:] or [""]):
            with tempfile.TemporaryDirectory() as folder:
                report(task, folder)


if __name__ == "__main__":
    main()
