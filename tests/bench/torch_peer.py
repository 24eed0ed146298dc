"""The plain PyTorch loop that lrlab's engine is measured against, as fast as eager PyTorch goes."""

import torch
from torch import nn
from workloads import DECAY, load, require_learning

NAME = f"PyTorch {torch.__version__.partition('+')[0]}"
ACTIVATIONS = {
    "relu": lambda: nn.ReLU(inplace=True),
    "gelu": nn.GELU,
    "tanh": nn.Tanh,
    "silu": nn.SiLU,
    "sigmoid": nn.Sigmoid,
    "leaky_relu": lambda: nn.LeakyReLU(inplace=True),
}
NORMS = {
    "none": lambda _: nn.Identity(),
    "batch": nn.BatchNorm2d,
    "layer": lambda width: nn.GroupNorm(1, width),
}


def build(model, inputs, classes):
    """A `cnn`, or an `mlp` with no norm."""
    activation = ACTIVATIONS[model["activation"]]
    dropout = [nn.Dropout(model["dropout"])] if model["dropout"] else []
    layers, channels, features = [], 1, inputs[0].numel()
    for width in model.get("channels", []):
        layers += [
            nn.Conv2d(channels, width, 3, padding=1, bias=model["norm"] == "none"),
            NORMS[model["norm"]](width),
        ]
        # Pooling before a ReLU gives the same values for less work.
        layers += [nn.MaxPool2d(2), activation()][:: 1 if "relu" in model["activation"] else -1]
        channels, features = width, features // channels // 4 * width
    layers += [nn.Flatten(), *(dropout if "channels" in model else [])]
    for width in model["hidden"]:
        layers += [nn.Linear(features, width), activation(), *dropout]
        features = width
    network = nn.Sequential(*layers, nn.Linear(features, classes))
    return network.to(inputs.device, memory_format=torch.channels_last)


def prepare(work, device, threads, clock):
    """Returns what trains a run and gives its seconds. The schedule is a table, and losses are read once."""
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    torch.backends.cudnn.benchmark = True
    inputs, labels = (torch.from_numpy(array).to(device) for array in load(work.source))
    batches, schedule = len(labels) // work.batch, list(zip(*work.schedule(), strict=True))

    def train():
        network = build(work.model, inputs, int(labels.max()) + 1)
        optimizer = torch.optim.AdamW(network.parameters(), weight_decay=DECAY, fused=True)
        (group,), losses = optimizer.param_groups, []
        start = clock()
        for step, (rate, momentum) in enumerate(schedule):
            if step % batches == 0:
                order = torch.randperm(len(labels), device=device).split(work.batch)
            rows = order[step % batches]
            group["lr"], group["betas"] = rate, (momentum, 0.999)
            loss = nn.functional.cross_entropy(
                network(inputs.index_select(0, rows)), labels.index_select(0, rows)
            )
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            losses.append(loss.detach())
        values = torch.stack(losses).tolist()
        seconds = clock() - start
        require_learning(values, "PyTorch")
        return seconds

    return train
