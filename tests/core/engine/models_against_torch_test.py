"""Trains the built-in models beside PyTorch's own modules, from the same weights and batches."""

import math
import struct
import unittest
import zipfile
from collections import OrderedDict

from torch_case import TorchCase, torch

nn, F = torch.nn, torch.nn.functional
ROWS, BATCH, STEPS, RATE = 24, 8, 6, 0.05
ACTIVATIONS = {
    "relu": nn.ReLU,
    "gelu": nn.GELU,
    "tanh": nn.Tanh,
    "silu": nn.SiLU,
    "sigmoid": nn.Sigmoid,
    "leaky_relu": nn.LeakyReLU,
}


def npy(values):
    kind, code = ("<f4", "f") if values.is_floating_point() else ("<i8", "q")
    header = repr({"descr": kind, "fortran_order": False, "shape": tuple(values.shape)}).encode() + b"\n"
    body = struct.pack(f"<{values.numel()}{code}", *values.flatten().tolist())
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + body


def dense_layers(features, hidden, outputs, activation="relu", norm="none"):
    layers = {"flatten": nn.Flatten()}
    for i, width in enumerate(hidden, 1):
        layers[f"fc{i}"] = nn.Linear(features, width)
        layers |= {"batch": {f"bn{i}": nn.BatchNorm1d(width)}, "layer": {f"ln{i}": nn.LayerNorm(width)}}.get(
            norm, {}
        )
        layers[f"after_fc{i}"] = ACTIVATIONS[activation]()
        features = width
    return layers | {f"fc{len(hidden) + 1}": nn.Linear(features, outputs)}


def conv_blocks(inputs, channels, activation, norm):
    layers = {}
    for i, width in enumerate(channels, 1):
        layers[f"conv{i}"] = nn.Conv2d(inputs, width, 3, padding=1, bias=norm == "none")
        layers |= {
            "batch": {f"bn{i}": nn.BatchNorm2d(width)},
            "layer": {f"ln{i}": nn.GroupNorm(1, width)},
        }.get(norm, {})
        layers[f"after_conv{i}"] = nn.Sequential(ACTIVATIONS[activation](), nn.MaxPool2d(2))
        inputs = width
    return layers


def cross_entropy(outputs, targets):
    return F.cross_entropy(outputs.flatten(0, -2), targets.flatten())


class ModelsAgainstTorch(TorchCase):
    def setUp(self):
        super().setUp()
        torch.manual_seed(0)
        torch.set_num_threads(1)

    def arrays(self, inputs, targets):
        """A source with `ROWS` rows to train on and the rest to validate, and both as the model gets them."""
        with zipfile.ZipFile(self.folder / "data.npz", "w") as archive:
            for part, rows in (("train", slice(ROWS)), ("test", slice(ROWS, None))):
                archive.writestr(f"x_{part}.npy", npy(inputs[rows]))
                archive.writestr(f"y_{part}.npy", npy(targets[rows]))
        axes = [axis for axis in range(inputs.dim()) if axis != 1]
        deviation, mean = torch.std_mean(inputs[:ROWS].double(), axes, correction=0, keepdim=True)
        return {"source": "npz", "path": "data.npz"}, ((inputs - mean) / deviation).float(), targets

    def text(self, context):
        text = "Größer als die Summe: the quick brown fox jumps over the lazy dog. ".encode() * 40
        text = text[: (ROWS + ROWS // 3) * context] + b"."
        (self.folder / "text.txt").write_bytes(text)
        rows = torch.tensor(list(text)).unfold(0, context + 1, context)
        source = {"source": "text", "path": "text.txt", "context": context, "validation": 0.25}
        return source, rows[:, :-1], rows[:, 1:]

    def project(self, source, model):
        data = {**source, "batch_size": BATCH, "shuffle": False}
        return {"data": data, "model": model, "steps": STEPS, "lr": RATE, "momentum": 0.9}

    def assert_trains_as(self, module, model, data, loss_of=cross_entropy, steppings=("fastest",)):
        source, inputs, targets = data
        project = self.project(source, model)
        self.train(project, "--stop-at", 0)
        module.load_state_dict(self.weights())
        optimizer = torch.optim.SGD(module.parameters(), lr=RATE, momentum=0.9)
        losses = []
        for step in range(STEPS):
            rows = torch.arange(BATCH) + step * BATCH % ROWS
            optimizer.zero_grad()
            loss = loss_of(module(inputs[rows]), targets[rows])
            loss.backward()
            optimizer.step()
            losses.append(loss.item())
        outputs = module.eval()(inputs[ROWS:])
        losses.append(loss_of(outputs, targets[ROWS:]).item())
        for stepping in steppings:
            rows = self.train(project, "--stepping", stepping)
            got = [float(row["loss"]) for row in rows] + [float(rows[-1]["val_loss"])]
            torch.testing.assert_close(got, losses, rtol=2e-5, atol=0)
            torch.testing.assert_close(self.weights(), dict(module.state_dict()), rtol=1e-4, atol=1e-5)
            accuracy = float(rows[-1].get("val_accuracy") or "nan")
            if loss_of is cross_entropy:
                self.assertAlmostEqual(
                    accuracy, (outputs.argmax(-1) == targets[ROWS:]).double().mean().item()
                )
            else:
                self.assertTrue(math.isnan(accuracy))

    def test_regression_on_every_path(self):
        inputs = torch.randn(ROWS + 9, 4) + torch.tensor([1e6, 0, 0, -3])
        module = nn.Sequential(OrderedDict(dense_layers(4, [7, 5], 3)))
        data = self.arrays(inputs, torch.randn(ROWS + 9, 3) + 2)
        model = {"kind": "mlp", "hidden": [7, 5]}
        self.assert_trains_as(module, model, data, F.mse_loss, ("fastest", "tensors", "autograd"))

    def test_each_activation_and_norm_of_an_mlp(self):
        data = self.arrays(torch.randn(ROWS + 9, 4), torch.arange(ROWS + 9) % 3)
        for activation, norm in zip(ACTIVATIONS, ["batch", "layer", "none"] * 2, strict=True):
            with self.subTest(activation=activation, norm=norm):
                module = nn.Sequential(OrderedDict(dense_layers(4, [7, 5], 3, activation, norm)))
                model = {"kind": "mlp", "hidden": [7, 5], "activation": activation, "norm": norm}
                self.assert_trains_as(module, model, data)

    def test_each_norm_of_a_cnn(self):
        images = torch.randn(ROWS + 9, 3, 9, 8)
        for activation, norm, targets, loss_of in (
            ("gelu", "batch", torch.arange(ROWS + 9) % 2, cross_entropy),
            ("relu", "layer", torch.arange(ROWS + 9) % 2, cross_entropy),
            ("silu", "none", torch.arange(ROWS + 9) % 2, cross_entropy),
            ("relu", "batch", torch.randn(ROWS + 9, 2), F.mse_loss),
        ):
            with self.subTest(activation=activation, norm=norm):
                layers = conv_blocks(3, [4, 5], activation, norm) | dense_layers(
                    5 * 2 * 2, [6], 2, activation
                )
                model = {
                    "kind": "cnn",
                    "channels": [4, 5],
                    "hidden": [6],
                    "activation": activation,
                    "norm": norm,
                }
                self.assert_trains_as(
                    nn.Sequential(OrderedDict(layers)), model, self.arrays(images, targets), loss_of
                )

    def test_the_manuals_module_is_the_transformer(self):
        from manual_transformer import Transformer

        for fields in ({}, {"width": 12, "depth": 3, "heads": 2, "activation": "relu", "norm_first": False}):
            with self.subTest(fields):
                self.assert_trains_as(
                    Transformer(10, **fields), {"kind": "transformer", **fields}, self.text(10)
                )

    def test_a_transformer_starts_as_pytorchs_does(self):
        from manual_transformer import Transformer

        self.train(
            self.project(self.text(32)[0], {"kind": "transformer", "width": 256, "depth": 1}), "--stop-at", 0
        )
        ours = self.weights()
        for name, theirs in Transformer(32, width=256, depth=1).state_dict().items():
            # The mean square gives the spread, and the largest value tells uniform from normal.
            got, wanted = (
                [values.square().mean().sqrt(), values.abs().max()] for values in (ours[name], theirs)
            )
            torch.testing.assert_close(
                got[0], wanted[0], rtol=0.15 if theirs.dim() == 1 else 0.04, atol=0, msg=name
            )
            torch.testing.assert_close(got[1], wanted[1], rtol=0.3, atol=0, msg=name)


if __name__ == "__main__":
    unittest.main()
