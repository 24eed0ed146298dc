"""Holds the engine's Muon, L-BFGS and group statistics against torch.optim."""

import struct
import unittest
from collections import OrderedDict
from functools import partial

from torch_case import TorchCase, closure_of, rosenbrock, surface, torch

ROWS, SIDE, BATCH = 256, 6, 64


class TorchOptimTest(TorchCase):
    def setUp(self):
        super().setUp()
        generator = torch.Generator().manual_seed(0)
        pixels = torch.randint(256, (ROWS, SIDE * SIDE), generator=generator)
        self.labels = pixels[:, :10].argmax(1)
        self.inputs = ((pixels - pixels.double().mean()) / pixels.double().std(correction=0)).float()
        for part in ("train", "t10k"):
            images = struct.pack(">4I", 0x803, ROWS, SIDE, SIDE) + bytes(pixels.flatten().tolist())
            (self.folder / f"{part}-images-idx3-ubyte").write_bytes(images)
            labels = struct.pack(">2I", 0x801, ROWS) + bytes(self.labels.tolist())
            (self.folder / f"{part}-labels-idx1-ubyte").write_bytes(labels)

    def network(self, design):
        """A project on the images above, and its model in PyTorch, with a tall matrix and a wide one."""
        data = {"source": "fashion-mnist", "path": ".", "batch_size": BATCH, "shuffle": False}
        project = {"data": data, "model": {"kind": "mlp", "hidden": [48]}, **design}
        self.train(project, "--stop-at", "0")
        layers = OrderedDict(
            fc1=torch.nn.Linear(SIDE * SIDE, 48), relu=torch.nn.ReLU(), fc2=torch.nn.Linear(48, 10)
        )
        model = torch.nn.Sequential(layers)
        model.load_state_dict(self.weights())
        return project, model

    def loss(self, model, step):
        rows = slice(step * BATCH % ROWS, step * BATCH % ROWS + BATCH)
        return torch.nn.functional.cross_entropy(model(self.inputs[rows]), self.labels[rows])

    def assert_same_training(self, project, model, take_step, tolerance):
        before = {name: value.clone() for name, value in model.state_dict().items()}
        wanted = [take_step(step).item() for step in range(project["steps"])]
        got = [float(row["loss"]) for row in self.train(project)]
        torch.testing.assert_close(got, wanted, rtol=tolerance / 10, atol=0)
        for name, value in self.weights().items():
            theirs = model.state_dict()[name]
            self.assertLess((value - theirs).norm(), tolerance * (theirs - before[name]).norm(), name)

    def test_spared_norms_get_no_decay(self):
        design = {
            "steps": 12,
            "lr": 0.02,
            "optimizer": {"kind": "adamw"},
            "weight_decay": 5,
            "spare_norms": True,
        }
        project, model = self.network(design)
        weights, biases = ([getattr(layer, name) for layer in model[::2]] for name in ("weight", "bias"))
        optimizer = torch.optim.AdamW(
            [{"params": weights}, {"params": biases, "weight_decay": 0}], 0.02, weight_decay=5
        )

        def take_step(step):
            return optimizer.step(closure_of(optimizer, partial(self.loss, model, step)))

        self.assert_same_training(project, model, take_step, 1e-3)

    @unittest.skipUnless(hasattr(torch.optim, "Muon"), "torch.optim has Muon from 2.9 on")
    def test_muon_on_the_matrices_beside_adamw(self):
        for options in ({}, {"nesterov": False, "ns_steps": 3, "adjust_lr_fn": "match_rms_adamw"}):
            with self.subTest(options):
                matrices = {"name": "m", "match": ["*.weight"], "optimizer": {"kind": "muon", **options}}
                rest = {"name": "r", "match": ["*"], "optimizer": {"kind": "adamw"}, "lr_scale": 0.1}
                project, model = self.network({"steps": 12, "lr": 0.02, "groups": [matrices, rest]})
                optimizers = [
                    torch.optim.Muon([model.fc1.weight, model.fc2.weight], lr=0.02, **options),
                    torch.optim.AdamW([model.fc1.bias, model.fc2.bias], lr=0.002),
                ]
                self.assert_same_training(project, model, partial(self.step_all, model, optimizers), 0.03)

                project, model = self.network(project)
                made = self.export(project)
                self.assert_same_training(
                    project, model, partial(self.step_all, model, [made["make_optimizer"](model)]), 0.03
                )

    def step_all(self, model, optimizers, step):
        loss = closure_of(model, partial(self.loss, model, step))()
        for optimizer in optimizers:
            optimizer.step()
        return loss

    def step_with_closure(self, model, optimizer, step):
        return optimizer.step(closure_of(optimizer, partial(self.loss, model, step)))

    def test_lbfgs_on_a_network(self):
        for search, rate in ((None, 0.1), ("strong_wolfe", 1)):
            with self.subTest(search):
                options = {"max_iter": 8, "history_size": 5}
                optimizer = {"kind": "lbfgs", "line_search": search, **options}
                project, model = self.network({"steps": 3, "lr": rate, "optimizer": optimizer})
                theirs = torch.optim.LBFGS(model.parameters(), lr=rate, line_search_fn=search, **options)
                self.assert_same_training(
                    project, model, partial(self.step_with_closure, model, theirs), 0.01
                )

    def test_lbfgs_on_a_surface(self):
        cases = [(None, 0.1, 3), (None, 0.02, 20), ("strong_wolfe", 1, 12)]
        # Older versions let a search run past the step's budget of evaluations.
        if torch.__version__ >= "2.11":
            cases += [("strong_wolfe", rate, count) for rate in (0.01, 1, 30) for count in (2, 5)]
        for search, rate, iterations in cases:
            with self.subTest(search=search, rate=rate, iterations=iterations):
                options = {"max_iter": iterations, "history_size": 4}
                model = surface([-1.2, 1.5])
                theirs = torch.optim.LBFGS(model.parameters(), lr=rate, line_search_fn=search, **options)
                wanted = []
                for _ in range(8):
                    wanted.append([model["x"].item(), model["y"].item()])
                    theirs.step(closure_of(theirs, partial(rosenbrock, model)))
                project = {"model": {"kind": "surface", "start": [-1.2, 1.5]}, "steps": 8, "lr": rate}
                project["optimizer"] = {"kind": "lbfgs", "line_search": search, **options}
                torch.testing.assert_close(self.engine_path(project), wanted, rtol=1e-6, atol=1e-8)

    def test_group_statistics(self):
        groups = [{"name": name, "match": [f"{name}.*"]} for name in ("fc1", "fc2")]
        project, model = self.network({"steps": 1, "lr": 0.5, "clip_norm": 0.1, "groups": groups})
        self.loss(model, 0).backward()
        share = 0.1 / torch.cat([p.grad.flatten() for p in model.parameters()]).norm()
        row = self.train(project)[0]
        for name in ("fc1", "fc2"):
            parameters = list(getattr(model, name).parameters())
            gradient = torch.cat([p.grad.flatten() for p in parameters]).norm()
            ratio = 0.5 * share * gradient / torch.cat([p.flatten() for p in parameters]).norm()
            got = [float(row[f"grad_norm/{name}"]), float(row[f"update_ratio/{name}"])]
            torch.testing.assert_close(got, [gradient.item(), ratio.item()], rtol=1e-4, atol=0)
            size = 0.5 * share * gradient / sum(p.numel() for p in parameters) ** 0.5
            torch.testing.assert_close(float(row[f"step_size/{name}"]), size.item(), rtol=1e-4, atol=0)


if __name__ == "__main__":
    unittest.main()
