"""The CPU time of a step of the starter project under each optimizer, beside AdamW's.

Usage: optimizer_speed.py LRLAB_CLI
"""

import statistics
import sys
from dataclasses import replace

from side_by_side import Engine, on_one_core
from workloads import MLP

KINDS = "schedule_free_adamw", "schedule_free_sgd", "prodigy", "ademamix", "lamb", "adafactor", "soap"
ROWS = [(kind, {"optimizer": {"kind": kind}}) for kind in KINDS]
ROWS += [
    ("cautious adamw", {"optimizer": {"kind": "adamw", "cautious": True}}),
    ("adamw with ema", {"ema": 0.99}),
]


def main(cli):
    print("| Optimizer | µs a step | Over AdamW's (range) |\n|---|---|---|")
    with on_one_core(), Engine(cli, "cpu", 1) as engine:
        for title, keys in ROWS:
            work = replace(MLP, steps=100 if title == "soap" else 937)
            pairs = [
                [engine.seconds_to_train(work, engine.cpu_time, **one) / work.steps for one in (keys, {})]
                for _ in range(12)
            ][1:]
            ratios = sorted(own / adamw for own, adamw in pairs)
            time, ratio = statistics.median(own for own, _ in pairs), statistics.median(ratios)
            print(
                f"| {title} | {1e6 * time:,.0f} | {ratio:.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f}) |",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1])
