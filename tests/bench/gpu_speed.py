"""The time of a training step on a GPU, in lrlab, in PyTorch and, where it can use that GPU, in JAX.

Usage: gpu_speed.py LRLAB_CLI [DEVICE]
"""

import os
import sys
from dataclasses import replace

import torch_peer
from side_by_side import HEADER, compare
from workloads import CNN, MLP, TRANSFORMER


def jax_peer_on(device):
    # It would take three quarters of the card.
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    try:
        import jax_peer

        jax_peer.jax.devices(device)
    except (ImportError, RuntimeError) as error:
        print(f"\nJAX was not measured: {error}")
        return None
    return jax_peer


def main(cli, device="cuda"):
    """Returns 1 when a target is missed."""
    # On the CPU, which only proves the script, the runs are short.
    longer = {"cpu": 0.2}.get(device, 10)
    mlp = replace(MLP, steps=937)
    cnn, transformer = (replace(work, steps=round(longer * work.steps)) for work in (CNN, TRANSFORMER))
    rows = [("MLP 64, 32", mlp, 5, 1), ("CNN 16, 32, 128", cnn, 5, 1), ("64 stacked MLPs", mlp, 100, 64)]
    print(HEADER)
    met = [
        compare(cli, title, work, torch_peer, target, device, count=count, turns=3) >= target
        for title, work, target, count in rows
    ]
    if peer := jax_peer_on(device):
        for title, work, *_ in (*rows[:2], ("the default transformer, batch 32", transformer)):
            compare(cli, title, work, peer, device=device, turns=3)
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
