"""CPU time a step of the default transformer, in lrlab and in a plain PyTorch loop, by turns on one thread.

lrlab's is that of a run less that of a run of one step, which leaves out starting and validating.
Usage: transformer_speed.py LRLAB_CLI
"""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import torch

sys.path.append(str(Path(__file__).parents[1] / "support"))
from manual_transformer import Transformer

TEXT = Path("/usr/share/common-licenses/GPL-3")
BATCH, CONTEXT, STEPS, TURNS, RATE = 64, 64, 20, 5, 1e-3


def seconds_of_a_run(steps, dropout):
    project = {
        "lrlab": 1,
        "data": {
            "source": "text",
            "path": str(TEXT),
            "batch_size": BATCH,
            "context": CONTEXT,
            "validation": 0,
        },
        "model": {"kind": "transformer", "dropout": dropout},
        "optimizer": {"kind": "adamw"},
        "lr": RATE,
        "steps": steps,
    }
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        print(json.dumps(project), file=file, flush=True)
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [sys.argv[1], "train", file.name, "--device", "cpu", "--threads", "1"]
        subprocess.run(command, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def ours(dropout):
    return (seconds_of_a_run(1 + STEPS, dropout) - seconds_of_a_run(1, dropout)) / STEPS


def theirs(dropout):
    rows = torch.tensor(list(TEXT.read_bytes())).unfold(0, CONTEXT + 1, CONTEXT)
    model = Transformer(CONTEXT, dropout=dropout)
    optimizer = torch.optim.AdamW(model.parameters(), RATE, fused=True)
    times = []
    for _ in range(1 + STEPS):
        batch = rows[torch.randint(len(rows), (BATCH,))]
        optimizer.zero_grad()
        outputs = model(batch[:, :-1]).flatten(0, 1)
        torch.nn.functional.cross_entropy(outputs, batch[:, 1:].flatten()).backward()
        optimizer.step()
        times.append(time.process_time())
    return (times[-1] - times[0]) / STEPS


def main():
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    print(f"PyTorch {torch.__version__}; medians\n")
    print("| Dropout | lrlab, ms | PyTorch, ms | lrlab's speed (range) |\n|---|---|---|---|")
    for dropout in (0, 0.1):
        pairs = [(ours(dropout), theirs(dropout)) for _ in range(TURNS)]
        own, other = (1000 * statistics.median(seconds) for seconds in zip(*pairs, strict=True))
        ratios = sorted(other / own for own, other in pairs)
        ratio = f"{statistics.median(ratios):.2f}x ({ratios[0]:.2f} to {ratios[-1]:.2f})"
        print(f"| {dropout} | {own:.0f} | {other:.0f} | {ratio} |", flush=True)


if __name__ == "__main__":
    main()
