"""Sharpness against the exact Hessian, and a slice against an SVD of the path, over the protocol."""

import base64
import json
import os
import struct
import subprocess
import unittest

from torch_case import TorchCase, read_weights, torch

F = torch.nn.functional
ROWS, SIDE, STEPS, EVERY = 60, 6, 40, 10
MLP = {"kind": "mlp", "hidden": [6]}, ["fc1.weight", "fc1.bias", "fc2.weight", "fc2.bias"]
CNN = (
    {"kind": "cnn", "channels": [3], "hidden": []},
    ["conv1.weight", "bn1.weight", "bn1.bias", "fc1.weight", "fc1.bias"],
)


def logits(w, images):
    if "conv1.weight" in w:
        images = F.conv2d(images, w["conv1.weight"], padding=1)
        images = F.batch_norm(images, None, None, w["bn1.weight"], w["bn1.bias"], training=True)
        images = F.max_pool2d(images.relu(), 2)
    values = F.linear(images.flatten(1), w["fc1.weight"], w["fc1.bias"])
    return F.linear(values.relu(), w["fc2.weight"], w["fc2.bias"]) if "fc2.weight" in w else values


class ProbesAgainstTorch(TorchCase):
    def setUp(self):
        super().setUp()
        torch.manual_seed(0)
        pixels = torch.randint(256, (ROWS, 1, SIDE, SIDE))
        self.labels = torch.randint(10, (ROWS,))
        self.images = (pixels - pixels.double().mean()) / pixels.double().std(correction=0)
        for part in ("train", "t10k"):
            images = struct.pack(">4I", 0x803, ROWS, SIDE, SIDE) + bytes(pixels.flatten().tolist())
            (self.folder / f"{part}-images-idx3-ubyte").write_bytes(images)
            labels = struct.pack(">2I", 0x801, ROWS) + bytes(self.labels.tolist())
            (self.folder / f"{part}-labels-idx1-ubyte").write_bytes(labels)

    def serve(self, model, names, frozen=0):
        """The probes' events of one run, and the weights at each probed step, from runs that end there."""
        data = {"source": "fashion-mnist", "path": str(self.folder), "batch_size": ROWS}
        sgd = {"optimizer": {"kind": "sgd"}, "curves": {"lr": 0, "momentum": 1, "weight_decay": 1}}
        groups = [{"name": "trains", "parameters": names[frozen:], **sgd}]
        if frozen:
            groups.append({"name": "frozen", "parameters": names[:frozen], "thaws_at": STEPS, **sgd})
        requests = []
        for steps in range(0, STEPS + 1, EVERY):
            # A step at rate 0 gives the first weights.
            length, rate = max(steps, 1), 0.3 if steps else 0
            run = {
                "run": steps + 1,
                "steps": length,
                "task": {"data": data, "model": model},
                "groups": groups,
            }
            if steps == STEPS:
                run["probes"] = {"every": EVERY, "sharpness": True, "slice": 3}
            requests.append({"type": "start", "runs": [{**run, "send_weights": True}]})
            requests.append(
                {"type": "table", "run": steps + 1, "first": 0, "curves": [[rate] * length, [0] * length]}
            )
        command = [os.environ["LRLAB_CLI"], "serve", "--device", "cpu"]
        events, path = [], {}
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as engine:
            print(*map(json.dumps, requests), sep="\n", file=engine.stdin, flush=True)
            while len(path) <= STEPS // EVERY:
                events.append(json.loads(engine.stdout.readline()))
                self.assertNotEqual(events[-1]["type"], "failed", events[-1])
                if events[-1]["type"] == "file":
                    (self.folder / "weights").write_bytes(base64.b64decode(events[-1]["base64"]))
                    state = read_weights(self.folder / "weights")
                    path[events[-1]["run"] - 1] = {name: state[name].double() for name in names}
        return events, path

    def loss_over(self, weights, names):
        """Those of the weights as a vector, and the loss as a function of it."""

        def loss(flat):
            parts = flat.split([weights[name].numel() for name in names])
            moved = {name: part.view_as(weights[name]) for name, part in zip(names, parts, strict=True)}
            return F.cross_entropy(logits({**weights, **moved}, self.images), self.labels)

        return torch.cat([weights[name].flatten() for name in names]), loss

    def test_sharpness_is_the_exact_hessians_top_eigenvalue(self):
        for (model, names), frozen in ((MLP, 0), (MLP, 2), (CNN, 0)):
            events, path = self.serve(model, names, frozen)
            measured = {event["step"]: event["value"] for event in events if event["type"] == "sharpness"}
            self.assertEqual(set(measured), set(path))
            for step, weights in path.items():
                flat, loss = self.loss_over(weights, names[frozen:])
                exact = torch.linalg.eigvalsh(torch.autograd.functional.hessian(loss, flat))[-1].item()
                self.assertAlmostEqual(measured[step] / exact, 1, delta=1e-3, msg=(model, frozen, step))

    def test_a_slice_lies_along_the_paths_principal_directions(self):
        events, path = self.serve(*MLP)
        (drawn,) = (event for event in events if event["type"] == "slice")
        points = torch.stack([self.loss_over(path[step], MLP[1])[0] for step in sorted(path)])
        last, loss = self.loss_over(path[STEPS], MLP[1])
        _, sizes, directions = torch.linalg.svd(points - points.mean(0), full_matrices=False)
        places = torch.tensor([drawn["across"], drawn["up"]], dtype=torch.float64)
        plane = directions[:2] * (directions[:2] @ (points[0] - last) * places[:, 0]).sign()[:, None]

        def close(got, wanted):
            torch.testing.assert_close(
                torch.as_tensor(got, dtype=torch.float64), wanted, rtol=1e-3, atol=1e-3
            )

        close(places, plane @ (points - last).T)
        close(drawn["explained"], (sizes**2 / (sizes**2).sum())[:2])
        left, bottom, right, top = drawn["region"]
        grid = [(x, y) for y in torch.linspace(bottom, top, 3) for x in torch.linspace(left, right, 3)]
        close(drawn["loss"], torch.stack([loss(last + x * plane[0] + y * plane[1]) for x, y in grid]))


if __name__ == "__main__":
    unittest.main()
