"""The whole process of `lrlab-cli find` beside that of a fastai script, by turns.

Usage: finder_speed.py LRLAB_CLI, with a Python that has fastai
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TURNS = 9
PROJECT = {
    "lrlab": 1,
    "data": {"source": "fashion-mnist", "batch_size": 64},
    "model": {"kind": "mlp", "hidden": [256, 128]},
    "steps": 937,
    "optimizer": {"kind": "adamw"},
    "lr": {"kind": "one_cycle", "peak": 1e-3},
    "momentum": {"kind": "mirror"},
}


def seconds_of(command, folder):
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, capture_output=True, check=True)
    return time.perf_counter() - start


def main():
    find = [Path(sys.argv[1]).resolve(), "find", "project.json", "--device", "cpu"]
    commands = {
        "fastai's `lr_find`": [sys.executable, "-B", Path(__file__).resolve().with_name("fastai_find.py")],
        "`lrlab-cli find --budget 1500`": [*find, "--budget", "1500"],
        "`lrlab-cli find --quick`": [*find, "--quick"],
    }
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "project.json").write_text(json.dumps(PROJECT))
        # The first turn fills the file cache.
        turns = [[seconds_of(command, folder) for command in commands.values()] for _ in range(TURNS + 1)][1:]
    print("| Process | Median seconds | Share of fastai's (range) |\n|---|---|---|")
    for column, title in enumerate(commands):
        shares = sorted(turn[column] / turn[0] for turn in turns)
        seconds = statistics.median(turn[column] for turn in turns)
        share = f"{statistics.median(shares):.2f} ({shares[0]:.2f} to {shares[-1]:.2f})"
        print(f"| {title} | {seconds:.2f} | {share} |")


if __name__ == "__main__":
    main()
