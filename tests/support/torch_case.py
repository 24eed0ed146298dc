"""What the tests that run real PyTorch share."""

import csv
import io
import json
import os
import runpy
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

try:
    import torch
except ImportError:
    print("skipped: no Python with torch was found")
    sys.exit(1 if os.environ.get("CI") else 77)


def read_weights(path):
    file = bytearray(path.read_bytes())
    start = 8 + struct.unpack_from("<Q", file)[0]
    state = {}
    for name, entry in json.loads(file[8:start]).items():
        if name != "__metadata__":
            first, last = (start + offset for offset in entry["data_offsets"])
            dtype = {"F32": torch.float32, "F64": torch.float64, "I64": torch.int64}[entry["dtype"]]
            state[name] = torch.frombuffer(file[first:last], dtype=dtype).reshape(entry["shape"])
    return state


def surface(start):
    return torch.nn.ParameterDict(
        {k: torch.tensor([v], dtype=torch.float64) for k, v in zip("xy", start, strict=True)}
    )


def rosenbrock(model):
    return ((1 - model["x"]) ** 2 + 100 * (model["y"] - model["x"] ** 2) ** 2).sum()


def closure_of(optimizer, loss_of):
    def closure():
        optimizer.zero_grad()
        loss = loss_of()
        loss.backward()
        return loss

    return closure


class TorchCase(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def call(self, command, project, *flags):
        file = self.folder / "project.json"
        file.write_text(json.dumps({"lrlab": 1, **project}))
        words = [os.environ["LRLAB_CLI"], command, file, *map(str, flags)]
        return subprocess.run(words, capture_output=True)

    def cli(self, command, project, *flags):
        done = self.call(command, project, *flags)
        self.assertEqual(done.returncode, 0, done.stderr.decode())
        self.messages = done.stderr.decode()
        return done.stdout.decode()

    def refusal(self, project, target, *flags):
        done = self.call("export", project, "--to", target, *flags)
        self.assertEqual((done.returncode, done.stdout), (2, b""), done.stderr.decode())
        return done.stderr.decode()

    def export(self, project):
        self.cli("export", project, "--to", "pytorch", "-o", self.folder / "exported.py")
        return runpy.run_path(str(self.folder / "exported.py"))

    def planned(self, project, channel):
        return [float(row[channel]) for row in csv.DictReader(io.StringIO(self.cli("schedule", project)))]

    def train(self, project, *flags):
        """The rows of the run's metrics."""
        self.cli("train", project, "--device", "cpu", "--out", self.folder / "run", *flags)
        return list(csv.DictReader(io.StringIO((self.folder / "run/metrics.csv").read_text())))

    def engine_path(self, project):
        return [[float(row["x"]), float(row["y"])] for row in self.train(project)]

    def weights(self):
        return read_weights(self.folder / "run/weights.safetensors")

    def averaged_weights(self):
        return read_weights(self.folder / "run/weights_ema.safetensors")
