"""The time of a training step in lrlab, in JAX and in PyTorch, on the CPU.

Usage: training_speed.py LRLAB_CLI
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import jax_peer
import torch_peer
from side_by_side import HEADER, Engine, compare, report
from workloads import CNN, MLP, SPIRALS, TRANSFORMER, WIDE_MLP


def two_cores_against_one(cli):
    """Two engines of a core each show how much the machine's second core has to give."""
    work, runs = replace(MLP, steps=937), 16

    def seconds_of(*engines):
        def train(engine):
            return engine.seconds_to_train(work, time.perf_counter, runs // len(engines))

        with ThreadPoolExecutor() as pool:
            return max(pool.map(train, engines)) / (runs * work.steps)

    with Engine(cli, "cpu", 2) as two, Engine(cli, "cpu", 1) as one, Engine(cli, "cpu", 1) as other:
        title = f"{runs} runs of the MLP 64, 32 on two cores"
        report(title, "lrlab on one", 1.8, lambda: seconds_of(two), lambda: seconds_of(one))
        report("the same", "two engines", None, lambda: seconds_of(two), lambda: seconds_of(one, other))


def main(cli):
    print(HEADER)
    for row in (
        ("spirals, MLP 32, 32", SPIRALS, jax_peer, 2),
        ("the same with tanh", SPIRALS.choosing(activation="tanh"), jax_peer, 1.5),
        ("Fashion-MNIST, MLP 64, 32", MLP, jax_peer, 1.4),
        ("the same with GELU and layer norm", MLP.choosing(activation="gelu", norm="layer"), jax_peer, 1.3),
        ("Fashion-MNIST, MLP 256, 128", WIDE_MLP, jax_peer, 1),
        ("the default transformer, batch 32", TRANSFORMER, jax_peer, 1.8),
        ("spirals, MLP 32, 32", replace(SPIRALS, steps=2000), torch_peer, 15),
        ("Fashion-MNIST, MLP 64, 32", replace(MLP, steps=937), torch_peer, 3),
        ("Fashion-MNIST, CNN 16, 32, 128", CNN, torch_peer, 2.2),
    ):
        compare(cli, *row)
    compare(cli, "the same CNN, two threads each", CNN, torch_peer, 1.3, threads=2)
    two_cores_against_one(cli)


if __name__ == "__main__":
    main(sys.argv[1])
