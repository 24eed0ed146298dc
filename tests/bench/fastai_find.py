"""What someone would run in fastai to find a rate for the task of finder_speed.py."""

import torch
import torch_peer
from fastai.callback.schedule import valley
from fastai.data.core import DataLoaders
from fastai.learner import Learner
from fastai.losses import CrossEntropyLossFlat
from torch.utils.data import DataLoader, TensorDataset
from workloads import WIDE_MLP, load

inputs, labels = map(torch.from_numpy, load(WIDE_MLP.source))
loader = DataLoader(TensorDataset(inputs, labels), WIDE_MLP.batch, shuffle=True, drop_last=True)
torch.manual_seed(0)
model = torch_peer.build(WIDE_MLP.model, inputs, 10)
learner = Learner(DataLoaders(loader, loader), model, loss_func=CrossEntropyLossFlat())
with learner.no_bar():
    print(learner.lr_find(suggest_funcs=valley, show_plot=False).valley)
