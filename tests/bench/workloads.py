"""The tasks that lrlab and its peers are timed on, and their data as arrays."""

import functools
import gzip
import os
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

FASHION = Path(os.environ.get("BENCH_FASHION_MNIST", "/usr/share/datasets/fashion-mnist"))
TEXT = Path(__file__).resolve().parents[2] / "LICENSE"
CONTEXT, DECAY = 64, 0.01


@dataclass(frozen=True)
class Work:
    source: str
    model: dict
    steps: int
    batch: int = 64

    def choosing(self, **fields):
        return replace(self, model=self.model | fields)

    def task(self):
        own = {
            "text": {"path": str(TEXT), "context": CONTEXT, "validation": 0},
            "fashion-mnist": {"path": str(FASHION)},
        }
        data = {"source": self.source, "batch_size": self.batch, **own.get(self.source, {})}
        return {"data": data, "model": self.model}

    def schedule(self):
        """A one-cycle: the rate and the momentum of each step."""
        turns = [0, 0.45 * self.steps, 0.9 * self.steps, self.steps - 1]
        shapes = ([3e-4, 3e-3, 3e-4, 3e-5], [0.95, 0.85, 0.95, 0.95])
        return [np.interp(range(self.steps), turns, values).tolist() for values in shapes]


LAYERS = {"activation": "relu", "norm": "none", "dropout": 0}
SPIRALS = Work("spirals", {"kind": "mlp", "hidden": [32, 32], **LAYERS}, 10_000)
MLP = Work("fashion-mnist", {"kind": "mlp", "hidden": [64, 32], **LAYERS}, 1874)
WIDE_MLP = Work("fashion-mnist", {"kind": "mlp", "hidden": [256, 128], **LAYERS}, 937)
CNN = Work(
    "fashion-mnist", {"kind": "cnn", "channels": [16, 32], "hidden": [128], **LAYERS, "norm": "batch"}, 80
)
TRANSFORMER = Work(
    "text",
    {
        "kind": "transformer",
        "width": 64,
        "depth": 2,
        "heads": 4,
        "activation": "gelu",
        "dropout": 0,
        "norm_first": True,
    },
    30,
    32,
)


@functools.cache
def load(source):
    """The inputs, standardised unless they are a text, and the labels."""
    if source == "text":
        text = np.frombuffer(TEXT.read_bytes(), np.uint8).astype(np.int64)
        rows = np.lib.stride_tricks.sliding_window_view(text, CONTEXT + 1)[::CONTEXT]
        return rows[:, :-1].copy(), rows[:, 1:].copy()
    if source == "spirals":
        labels = np.arange(3000) % 3
        radius = np.random.default_rng(0).random(3000, np.float32)
        angle = 4 * radius + labels * 2 * np.pi / 3
        inputs = np.stack([radius * np.cos(angle), radius * np.sin(angle)], 1)
    else:
        images, labels = (
            np.frombuffer(gzip.decompress((FASHION / name).read_bytes()), np.uint8, offset=header)
            for name, header in (("train-images-idx3-ubyte.gz", 16), ("train-labels-idx1-ubyte.gz", 8))
        )
        inputs = images.reshape(-1, 1, 28, 28)
    inputs = inputs.astype(np.float32)
    return (inputs - inputs.mean()) / inputs.std(), labels.astype(np.int64)


def require_learning(losses, who):
    if not np.mean(losses[-5:]) < losses[0]:
        raise RuntimeError(f"{who}'s run did not learn")
