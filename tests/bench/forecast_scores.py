"""What the benchmarks of forecasts share: a run as a table, and the errors of a forecast of it."""

import csv
import io
import json
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np


def call(*arguments):
    """Its standard output, or None with the reason when it refuses."""
    done = subprocess.run([sys.argv[1], *map(str, arguments)], capture_output=True, text=True, check=False)
    return (done.stdout, "") if done.returncode == 0 else (None, done.stderr.splitlines()[-1])


@dataclass
class Run:
    """Each is a row of steps and a row of values."""

    rates: np.ndarray
    losses: np.ndarray
    is_validated: bool

    @staticmethod
    def read(path, loss="val_loss"):
        rows = list(csv.DictReader(io.StringIO(call("log", path)[0])))
        rates, losses = (
            np.array([(int(row["step"]), float(row[key])) for row in rows if row[key]]).T
            for key in ("lr", loss)
        )
        return Run(rates, losses, loss == "val_loss")

    @property
    def steps(self):
        return int(max(self.rates[0, -1], self.losses[0, -1])) + 1

    def write(self, path, share=1.0):
        """As a log of that share of its steps."""
        rows = [(step, rate, "") for step, rate in self.rates.T] + [
            (step, "", loss) for step, loss in self.losses.T
        ]
        kept = sorted((row for row in rows if row[0] < share * self.steps), key=lambda row: row[0])
        header = f"step,lr,{'val_loss' if self.is_validated else 'loss'}\n"
        path.write_text(header + "".join(f"{int(step)},{rate},{loss}\n" for step, rate, loss in kept))
        return path

    def forecast_from(self, logs, decay):
        """Rows of steps, losses, lows and highs; or None with the reason."""
        points = [{"at": int(step), "value": rate} for step, rate in self.rates.T]
        design = {"lrlab": 1, "steps": self.steps, "optimizer": {"kind": "adamw"}, "weight_decay": decay}
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "design.json"
            file.write_text(json.dumps(design | {"lr": {"kind": "points", "points": points}}))
            text, refusal = call("forecast", file, *(word for log in logs for word in ("--from", log)))
        return (
            np.loadtxt(io.StringIO(text), delimiter=",", skiprows=1, ndmin=2).T if text else None
        ), refusal


@dataclass
class Score:
    error: float
    last_error: float
    half_width: float

    @staticmethod
    def of(run, forecast, first):
        """From step `first` on. A training loss is taken in means over twentieths of the run."""
        steps, measured = run.losses[:, run.losses[0] >= first]
        errors = np.interp(steps, forecast[0], forecast[1]) - measured
        if not run.is_validated:
            parts = steps * 20 // run.steps
            errors = np.array([errors[parts == part].mean() for part in np.unique(parts)])
        return Score(np.abs(errors).mean(), abs(errors[-1]), forecast[3, -1] - forecast[1, -1])


def errors_text(scores):
    error, last_error = np.mean([(score.error, score.last_error) for score in scores], axis=0)
    return f"{error:.4f} | {last_error:.4f}"


def band_text(scores):
    held = sum(score.last_error <= score.half_width for score in scores)
    return f"±{statistics.median(s.half_width for s in scores):.3f} | {held} of {len(scores)}"
