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
    """Returns which targets were missed, if any."""
    # The CPU only proves the script, so there the runs are short and have no targets.
    on_card = device != "cpu"
    mlp, cnn, transformer = (
        replace(work, steps=steps if on_card else steps // 30)
        for work, steps in ((MLP, 937), (CNN, 600), (TRANSFORMER, 300))
    )
    rows = [("MLP 64, 32", mlp, 5, 1), ("CNN 16, 32, 128", cnn, 5, 1), ("64 stacked MLPs", mlp, 100, 64)]
    print(HEADER)
    missed = [
        title
        for title, work, target, count in rows
        if compare(cli, title, work, torch_peer, target * on_card, device, count=count, turns=3)
        < target * on_card
    ]
    if peer := jax_peer_on(device):
        for title, work, *_ in (*rows[:2], ("the default transformer, batch 32", transformer)):
            compare(cli, title, work, peer, device=device, turns=3)
    return f"\nUnder its target: {'; '.join(missed)}" if missed else None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
