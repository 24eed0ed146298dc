"""The design that `lrlab-cli tune` picks, beside the one that Optuna's TPE picks with as many steps.

Usage: tune_quality.py LRLAB_CLI
"""

import json
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor

import optuna
from search_tasks import FASHION, Task, call, design, mean_losses

REPEATS = 4
NEW_SEEDS = range(1000, 1008)
BUDGET = "6000%"
TASKS = [
    Task("Breast cancer; adamw", design("breast_cancer", 32, [64, 32], "adamw", 1000), 1e-5),
    Task("Digits; sgd with momentum", design("digits", 32, [64, 32], "sgd", 1000, momentum=0.9), 1e-4),
    Task("Diabetes; adamw", design("diabetes", 32, [64, 32], "adamw", 1000), 1e-5),
    Task("Fashion-MNIST; adamw", design(FASHION, 64, [64, 32], "adamw", 937), 1e-5),
]


def drawn_design(trial, task):
    """From the shapes and settings that Tune varies, with five decades of peaks."""
    shape = trial.suggest_categorical("shape", ["constant", "linear", "cosine", "wsd", "one_cycle"])
    peak = trial.suggest_float("peak", task.lowest, 1e5 * task.lowest, log=True)
    lr = {"kind": shape, "value" if shape == "constant" else "peak": peak}
    if shape == "one_cycle":
        lr["phase_ratio"] = trial.suggest_float("rise", 0.05, 0.45)
    elif shape != "constant":
        lr["warmup"] = f"{trial.suggest_int('warmup', 0, 30)}%"
    if shape == "wsd":
        lr["decay"] = f"{trial.suggest_int('cooldown', 5, 65)}%"
    is_sgd = task.project["optimizer"]["kind"] == "sgd"
    decay = trial.suggest_float("decay", *((1e-6, 0.1) if is_sgd else (1e-4, 10)), log=True)
    momentum = 1 - trial.suggest_float("friction", 0.01, 1, log=True)
    return task.project | {"lr": lr, "momentum": momentum, "weight_decay": decay}


def compare(task, repeat):
    """The loss under new seeds of Tune's choice and of TPE's, and the steps that each had."""
    seed = 100 * repeat
    with tempfile.TemporaryDirectory() as folder:
        file = task.save(folder)
        best = file.with_name("best.json")
        steps = json.loads(call("tune", file, "--seed", seed, "--budget", BUDGET, "-o", best))["steps_used"]
        tuned = mean_losses(best, NEW_SEEDS)[0]

        def loss_of(trial):
            file.write_text(json.dumps(drawn_design(trial, task)))
            return mean_losses(file, [seed])[0]

        study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=repeat))
        study.optimize(loss_of, n_trials=-(-steps // task.project["steps"]))
        best.write_text(json.dumps(drawn_design(optuna.trial.FixedTrial(study.best_params), task)))
        return tuned, mean_losses(best, NEW_SEEDS)[0], steps


def main():
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    print("| Task; optimizer | Runs' worth of steps | Tune | TPE |\n|---|---|---|---|")
    for task in TASKS:
        with ThreadPoolExecutor(2) as pool:
            *losses, steps = zip(*pool.map(compare, [task] * REPEATS, range(REPEATS)), strict=True)
        figures = [f"{statistics.mean(some):.4f} ({min(some):.4f} to {max(some):.4f})" for some in losses]
        runs = statistics.mean(steps) / task.project["steps"]
        print(f"| {task.title} | {runs:.0f} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main()
