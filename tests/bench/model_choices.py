"""Each choice of the model form beside the fastest peer, on one thread.

That is JAX but for the CNN, since JAX's convolutions are very slow inside a scan. One row shows how slow.
Usage: model_choices.py LRLAB_CLI
"""

import sys
from dataclasses import replace

import jax_peer
import torch_peer
from side_by_side import HEADER, compare
from workloads import CNN, MLP, SPIRALS, TRANSFORMER

CHOICES = {
    "activation": list(jax_peer.ACTIVATIONS),
    "norm": ["none", "batch", "layer"],
    "dropout": [0.1],
    "norm_first": [False],
}


def main(cli):
    print(HEADER)
    for title, work, peer in (
        ("spirals MLP", SPIRALS, jax_peer),
        ("Fashion-MNIST MLP", MLP, jax_peer),
        ("transformer", TRANSFORMER, jax_peer),
        ("CNN", CNN, torch_peer),
    ):
        for field, values in CHOICES.items():
            for value in values:
                if work.model.get(field, value) != value:
                    chosen = replace(work.choosing(**{field: value}), steps=work.steps // 2)
                    compare(cli, f"{title}, {field} {value}", chosen, peer, 1, turns=5)
    compare(cli, "CNN", replace(CNN, steps=12), jax_peer, 1, turns=1)


if __name__ == "__main__":
    main(sys.argv[1])
