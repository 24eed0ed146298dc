"""A client of the engine protocol, in raw lines of JSON."""

import base64
import json
import os
import queue
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = ROOT / "resources/python"
PATIENCE = 120
CURVES = {"lr": 0, "momentum": 1, "beta2": 2, "weight_decay": 3}
ids = count(1)


def group(parameters, optimizer="sgd", name="all", **keys):
    optimizer = {"kind": optimizer} if isinstance(optimizer, str) else optimizer
    return {"name": name, "parameters": parameters, "optimizer": optimizer, "curves": CURVES, **keys}


def curves(steps, lr=0.01, decay=0.01):
    """Every channel changes at every step."""
    shares = [step / steps for step in range(steps)]
    ends = (lr, lr / 2), (0.8, 0.9), (0.99, 0.95), (decay, decay * 2)
    return [[first + (last - first) * share for share in shares] for first, last in ends]


@dataclass
class Record:
    """All that was said of one run. Adding an event checks that it comes in the protocol's order."""

    first: int = 0
    loss: list = field(default_factory=list)
    events: list = field(default_factory=list)
    files: dict = field(default_factory=dict)
    end: dict | None = None

    @property
    def steps(self):
        return self.first + len(self.loss)

    def of(self, kind):
        return [event for event in self.events if event["type"] == kind]

    def add(self, event):
        assert self.end is None, f"{event} came after {self.end}"
        kind = event["type"]
        if kind == "metrics":
            assert event["first"] == self.steps, event
            self.loss += map(float, event["loss"])
        elif kind == "file":
            self.files.setdefault(event["name"], bytearray()).extend(base64.b64decode(event["base64"]))
            return
        elif kind in ("ended", "failed", "described"):
            self.end = event
        assert kind != "kept" or event["step"] == self.steps, event
        assert kind != "validation" or event["step"] < self.steps, event
        assert all(sample["step"] < self.steps for sample in event.get("samples", [])), event
        self.events.append(event)


class Engine:
    def __init__(self, command, device="cpu", **environment):
        self.log_file = tempfile.TemporaryFile()  # noqa: SIM115
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self.log_file}
        words = [*map(str, command), "--device", device]
        self.process = subprocess.Popen(words, env=os.environ | environment, **pipes)
        self.lines = queue.Queue()
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()
        self.records, self.others = {}, []
        self.hello = self.next_event()

    @classmethod
    def built_in(cls):
        return cls([os.environ["LRLAB_CLI"], "serve", "--threads", 1])

    @classmethod
    def python(cls, script, threads=1, **environment):
        command = [sys.executable, "-B", "-m", "lrlab", script, "--threads", threads]
        return cls(command, PYTHONPATH=str(PACKAGE), **environment)

    def read(self):
        for line in self.process.stdout:
            self.lines.put(line)
        self.lines.put(None)

    def log(self):
        return os.pread(self.log_file.fileno(), 1 << 24, 0).decode()

    def close(self):
        self.process.stdin.close()
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self.reader.join(PATIENCE)
            self.process.stdout.close()
            self.log_file.close()

    def write(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def send(self, kind, **keys):
        self.write(json.dumps({"type": kind, **keys}).encode())

    def next_event(self):
        line = self.lines.get(timeout=PATIENCE)
        assert line is not None, f"the engine ended: {self.log()}"
        assert len(line) <= 8 << 20
        event = json.loads(line, parse_constant=lambda word: self.fail(f"{word} is not JSON"))
        if event.get("run") in self.records:
            self.records[event["run"]].add(event)
        else:
            self.others.append(event)
        return event

    def fail(self, problem):
        raise AssertionError(problem)

    def wait(self, run, until=lambda record: record.end):
        record = self.records[run]
        while not until(record):
            assert record.end is None, record.end
            self.next_event()
        return record

    def describe(self, task):
        self.records[run := next(ids)] = Record()
        self.send("describe", run=run, task=task)
        return self.wait(run).end

    def start(self, *setups, checkpoint=b""):
        runs = [{"run": next(ids), **setup} for setup in setups]
        for run in runs:
            self.records[run["run"]] = Record(run.get("resumes_at", 0))
            for first in range(0, len(checkpoint), 1 << 20):
                piece = base64.b64encode(checkpoint[first : first + (1 << 20)]).decode()
                self.send("file", run=run["run"], name="checkpoint", base64=piece)
        self.send("start", runs=runs)
        return runs[0]["run"] if len(runs) == 1 else [run["run"] for run in runs]

    def table(self, run, values, first=0, end=None):
        self.send("table", run=run, first=first, curves=[curve[first:end] for curve in values])

    def attempt(self, setup, values=None, checkpoint=b""):
        run = self.start(setup, checkpoint=checkpoint)
        self.table(run, values or curves(setup["steps"]), setup.get("resumes_at", 0))
        return self.wait(run)

    def train(self, setup, values=None, checkpoint=b""):
        record = self.attempt(setup, values, checkpoint)
        assert record.end.get("status") == "finished", record.end
        return record

    def stop_at(self, step, setup, values=None):
        run = self.start({**setup, "send_checkpoint": True})
        self.table(run, values or curves(setup["steps"]), 0, step)
        self.wait(run, lambda record: record.steps == step)
        self.send("cancel", run=run)
        return self.wait(run)


def header_of(file):
    return json.loads(file[8 : 8 + int.from_bytes(file[:8], "little")])
