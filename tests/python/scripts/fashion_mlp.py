"""The built-in `mlp` on two classes of Fashion-MNIST, unshuffled, as a user would write it."""

import functools
import gzip
from collections import OrderedDict

import torch
from torch import nn
from torch.utils.data import DataLoader

CLASSES = (0, 6)


def rows(part):
    def read(name, header):
        with gzip.open(f"/usr/share/datasets/fashion-mnist/{part}-{name}-ubyte.gz") as file:
            return torch.frombuffer(bytearray(file.read()), dtype=torch.uint8, offset=header)

    pixels, labels = read("images-idx3", 16).view(-1, 784), read("labels-idx1", 8)
    kept = torch.isin(labels, torch.tensor(CLASSES))
    return pixels[kept].double(), (labels[kept] == CLASSES[1]).long()


@functools.cache
def data_sets():
    train, test = rows("train"), rows("t10k")
    mean, deviation = train[0].mean(), train[0].std(correction=0)
    return [torch.utils.data.TensorDataset(((x - mean) / deviation).float(), y) for x, y in (train, test)]


def task():
    model = nn.Sequential(OrderedDict(fc1=nn.Linear(784, 8), relu=nn.ReLU(), fc2=nn.Linear(8, 2)))
    train, test = data_sets()
    return model, DataLoader(train, 480), nn.CrossEntropyLoss(), DataLoader(test, 768)
