"""What fastai's and Lightning's finders suggest by default, for a project's model, data and optimizer."""

import contextlib
import functools
import io
import logging
import runpy
import sys
import warnings
from pathlib import Path

import lightning
import numpy as np
import search_tasks
import torch
import torch_peer
import workloads
from fastai.callback.schedule import valley
from fastai.data.core import DataLoaders
from fastai.learner import Learner
from fastai.optimizer import OptimWrapper
from lightning.pytorch.tuner import Tuner
from torch.nn import functional
from torch.utils.data import DataLoader, TensorDataset

sys.path += [str(search_tasks.PYTHON), str(Path(__file__).resolve().parents[1] / "support")]
from manual_transformer import Transformer

import lrlab

warnings.simplefilter("ignore")
logging.disable(logging.ERROR)


@functools.cache
def table_rows(name):
    inputs, targets = search_tasks.table(name)
    inputs = (inputs - inputs.mean(0)) / np.where(inputs.std(0) > 0, inputs.std(0), 1)
    if targets.dtype.kind == "f":
        targets = ((targets - targets.mean()) / targets.std()).astype(np.float32)
    return inputs.astype(np.float32), targets


def loss_of(outputs, targets):
    if targets.is_floating_point():
        return functional.mse_loss(outputs[:, 0], targets)
    return functional.cross_entropy(outputs.flatten(0, -2), targets.flatten())


def model_and_loader(project, seed):
    torch.manual_seed(seed)
    model = project["model"]
    if model["kind"] == "python":
        task = runpy.run_path(model["script"])["task"]()
        return task.model, task.train
    data = project["data"]
    if data["source"] == "text":
        rows = torch.tensor(list(search_tasks.text())).unfold(0, data["context"] + 1, data["context"])
        inputs, targets, network = rows[:, :-1], rows[:, 1:], Transformer(data["context"], model["width"])
    else:
        arrays = table_rows(Path(data["path"]).stem) if "path" in data else workloads.load(data["source"])
        inputs, targets = map(torch.from_numpy, arrays)
        layers = workloads.LAYERS | {"norm": "batch" if "channels" in model else "none"} | model
        outputs = 1 if targets.is_floating_point() else int(targets.max()) + 1
        network = torch_peer.build(layers, inputs, outputs)
    return network, DataLoader(TensorDataset(inputs, targets), data["batch_size"], shuffle=True)


def optimizer_of(file, model, loader):
    return lrlab.load(file, model, steps_per_epoch=len(loader))[0]


def by_fastai(file, project, seed):
    model, loader = model_and_loader(project, seed)
    learner = Learner(DataLoaders(loader, loader), model, loss_func=loss_of, path=file.parent)
    learner.opt = OptimWrapper(opt=optimizer_of(file, model, loader))
    with learner.no_bar():
        return learner.lr_find(suggest_funcs=valley, show_plot=False).valley


def by_lightning(file, project, seed):
    model, loader = model_and_loader(project, seed)

    class Module(lightning.LightningModule):
        def __init__(self):
            super().__init__()
            self.model = model

        def training_step(self, batch):
            return loss_of(self.model(batch[0]), batch[1])

        def configure_optimizers(self):
            return optimizer_of(file, model, loader)

    quiet = {"logger": False, "enable_progress_bar": False, "enable_checkpointing": False}
    trainer = lightning.Trainer(accelerator="cpu", default_root_dir=file.parent, **quiet)
    # Its finder draws a bar even so.
    with contextlib.redirect_stderr(io.StringIO()):
        return Tuner(trainer).lr_find(Module(), loader, update_attr=False).suggestion()
