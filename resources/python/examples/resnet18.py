"""Fine-tunes a pretrained ResNet-18 on a few Fashion-MNIST pictures. Needs: pip install timm"""

import functools
import gzip
from pathlib import Path

import timm
import torch
from torch.utils.data import DataLoader, TensorDataset

import lrlab

# From Debian's package dataset-fashion-mnist.
FOLDER = Path("/usr/share/datasets/fashion-mnist")
# Small enough for a CPU. The weights were trained at 224, so on a GPU try more.
SIDE = 32


def read_bytes(name: str, header: int, count: int) -> torch.Tensor:
    with gzip.open(FOLDER / name) as file:
        return torch.frombuffer(bytearray(file.read(header + count)[header:]), dtype=torch.uint8)


@functools.cache
def pictures(part: str, rows: int) -> TensorDataset:
    grey = read_bytes(f"{part}-images-idx3-ubyte.gz", 16, rows * 28 * 28).view(rows, 1, 28, 28) / 255
    grey = torch.nn.functional.interpolate(grey, SIDE, mode="bilinear")
    labels = read_bytes(f"{part}-labels-idx1-ubyte.gz", 8, rows).long()
    return TensorDataset(((grey - 0.286) / 0.353).expand(-1, 3, -1, -1), labels)


def task() -> lrlab.Task:
    return lrlab.Task(
        model=timm.create_model("resnet18.a1_in1k", pretrained=True, num_classes=10),
        train=DataLoader(pictures("train", 1024), batch_size=32, shuffle=True),
        loss=torch.nn.CrossEntropyLoss(),
        validation=DataLoader(pictures("t10k", 256), batch_size=128),
    )
