"""What someone would run in fastai to find a rate for the task of finder_speed.py."""

import peer
import torch
from fastai.callback.schedule import valley
from fastai.data.core import DataLoaders
from fastai.learner import Learner
from fastai.losses import CrossEntropyLossFlat
from torch.utils.data import DataLoader, TensorDataset

inputs, labels = peer.load("fashion-mnist", "cpu")
loader = DataLoader(TensorDataset(inputs, labels), peer.BATCH, shuffle=True, drop_last=True)
torch.manual_seed(0)
model = peer.build({"kind": "mlp", "hidden": [256, 128]}, inputs, 10)
learner = Learner(DataLoaders(loader, loader), model, loss_func=CrossEntropyLossFlat())
with learner.no_bar():
    print(learner.lr_find(suggest_funcs=valley, show_plot=False).valley)
