"""Models for the Python engine on a GPU."""

import torch
from torch import nn


class Attending(nn.Module):
    def __init__(self):
        super().__init__()
        self.bytes = nn.Embedding(256, 32)
        self.layer = nn.TransformerEncoderLayer(32, 2, 64, batch_first=True)
        self.head = nn.Linear(32, 256)

    def forward(self, text):
        if text.is_cuda:
            assert torch.are_deterministic_algorithms_enabled()
            assert not torch.is_deterministic_algorithms_warn_only_enabled()
        return self.head(self.layer(self.bytes(text))).mean(1)


def attention():
    """Its gradients repeat only if PyTorch is told that they must."""
    texts = torch.randint(256, (4, 32, 512))
    return Attending(), [(batch, batch[:, 0]) for batch in texts], nn.CrossEntropyLoss()


def pooling():
    """PyTorch has no such kernel for this pooling's gradient."""
    model = nn.Sequential(nn.Linear(7, 7), nn.AdaptiveAvgPool2d(3), nn.Flatten(), nn.Linear(9, 2))
    return (
        model,
        [(batch, torch.arange(8) % 2) for batch in torch.randn(4, 8, 1, 7, 7)],
        nn.CrossEntropyLoss(),
    )
