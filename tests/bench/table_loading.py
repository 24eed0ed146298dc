"""Time and peak memory of reading a large table, beside pandas.read_csv.

Usage: table_loading.py LRLAB_CLI, under a Python that has pandas.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

INPUTS = 49
BLOCK_ROWS = 5_000
REPEATS = 3
# The peer ends with the same tensors: float32 inputs and int64 labels.
PEER = """
import collections, sys, pandas
path, sep, decimal, encoding, rows = sys.argv[1:]
types = collections.defaultdict(lambda: "float32", label="int64")
frame = pandas.read_csv(path, sep=sep, decimal=decimal, encoding=encoding, dtype=types)
assert frame.shape == (int(rows), 50)
"""


@dataclass(frozen=True)
class Style:
    name: str
    separator: str
    decimal: str
    encoding: str
    newline: str


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float


PLAIN = Style("plain", ",", ".", "utf-8", "\n")
SPREADSHEET = Style("spreadsheet", ";", ",", "utf-16", "\r\n")


def write_table(path: Path, style: Style, rows: int) -> None:
    """One block of random rows, repeated."""
    draw = random.Random(0)
    block = ""
    for _ in range(min(rows, BLOCK_ROWS)):
        cells = [f"{draw.gauss(0, 1):.6f}".replace(".", style.decimal) for _ in range(INPUTS)]
        block += style.separator.join([*cells, str(draw.randrange(10))]) + "\n"
    with path.open("w", encoding=style.encoding, newline=style.newline) as file:
        file.write(style.separator.join([*(f"x{i}" for i in range(INPUTS)), "label"]) + "\n")
        for _ in range(max(1, rows // BLOCK_ROWS)):
            file.write(block)


def run_once(command: list[str]) -> Cost:
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            errors.seek(0)
            sys.exit(f"{command[0]} failed: {errors.read().decode()}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def measure(cli: str, folder: Path, style: Style, rows: int) -> None:
    table, project = folder / "table.csv", folder / "project.json"
    write_table(table, style, rows)
    task = {"data": {"source": "csv", "path": table.name}, "model": {"kind": "mlp", "hidden": [16]}}
    project.write_text(json.dumps({"lrlab": 1, **task, "steps": 1, "lr": 0.01}))
    peer = [str(table), style.separator, style.decimal, style.encoding, str(rows)]
    commands = {
        "inspect": [cli, "inspect", str(table)],
        "train, one step": [cli, "train", str(project), "--device", "cpu", "--threads", "1"],
        "pandas.read_csv": [sys.executable, "-c", PEER, *peer],
    }
    # In turns, so that a busy moment weighs on all alike.
    rounds = [[run_once(command) for command in commands.values()] for _ in range(REPEATS)]
    sizes = f"{table.stat().st_size / 1e6:.0f} | {rows * (4 * INPUTS + 8) / 1e6:.0f}"
    for name, costs in zip(commands, zip(*rounds, strict=True), strict=True):
        wall = statistics.median(cost.wall for cost in costs)
        cpu = statistics.median(cost.cpu for cost in costs)
        peak = max(cost.megabytes for cost in costs)
        print(
            f"| {style.name} | {rows:,} | {sizes} | {name} | {wall:.2f} | {cpu:.2f} | {peak:.0f} |",
            flush=True,
        )


def main() -> None:
    print(f"50 columns, medians of {REPEATS}, pandas {version('pandas')}. 100 rows show the fixed costs.")
    print("| Table | Rows | File, MB | Tensors, MB | Command | Wall, s | CPU, s | Peak, MB |")
    print("|---|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for style, rows in [(PLAIN, 100), (PLAIN, 100_000), (PLAIN, 1_000_000), (SPREADSHEET, 1_000_000)]:
            measure(sys.argv[1], Path(folder), style, rows)


if __name__ == "__main__":
    main()
