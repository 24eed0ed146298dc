import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset


def task() -> tuple[object, ...]:
    inputs = torch.randn(4096, 20)
    labels = (inputs[:, :10].norm(dim=1) > inputs[:, 10:].norm(dim=1)).long()
    loader = DataLoader(TensorDataset(inputs, labels), batch_size=32, shuffle=True)
    model = nn.Sequential(nn.Linear(20, 128), nn.GELU(), nn.Linear(128, 2))
    return model, loader, nn.CrossEntropyLoss()
