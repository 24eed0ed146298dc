"""The errors of `lrlab-cli forecast` on public loss curves, beside those of the multi-power law.

Usage: forecast_curves.py LRLAB_CLI FOLDER

FOLDER has tables of `step`, `lr` and `val_loss`, and a `forecasts.json`: a list of cases, each with a
`name`, a `weight_decay`, and the tables to fit (`from`) and to `predict`.
"""

import json
import sys
from itertools import product
from pathlib import Path

import numpy as np
from forecast_scores import Run, Score, band_text, errors_text
from scipy.optimize import least_squares


class MultiPowerLaw:
    """As Luo and others give it, with a Huber loss on the logarithm, from the best of several starts."""

    def __init__(self, runs):
        self.peak = max(run.rates[1].max() for run in runs)
        self.length = np.mean([run.steps for run in runs])
        seen = [(self.binned(run), run.losses[:, run.losses[0] >= run.steps / 20]) for run in runs]
        lowest = min(losses[1].min() for _, losses in seen)

        def residuals(x):
            return np.concatenate([np.log(self.loss(x, bins, at[0]) / at[1]) for bins, at in seen])

        starts = (
            np.log([0.85 * lowest, 0.1 * lowest, 0.5, 0.05 * lowest, c, 0.5, g])
            for c, g in product([20, 500], [0.1, 0.6])
        )
        fits = [
            least_squares(residuals, x, loss="huber", f_scale=1e-3, bounds=(-12, 12), max_nfev=60)
            for x in starts
        ]
        self.constants = min(fits, key=lambda fit: fit.cost).x

    def binned(self, run):
        """The ends of 500 bins, the rate there, and the rate summed until there."""
        rates = np.interp(np.arange(run.steps), *run.rates) / self.peak
        ends = np.unique(np.linspace(0, run.steps - 1, 500).astype(int))
        return ends, rates[ends], np.cumsum(rates)[ends] / self.length

    @staticmethod
    def loss(x, bins, steps):
        floor, height, alpha, drop, pace, beta, gamma = np.exp(x)
        ends, rates, sums = bins
        reached = np.interp(steps, ends, sums)
        since = np.maximum(0, reached[:, None] - (sums[1:] + sums[:-1]) / 2)
        effects = 1 - (1 + pace * np.maximum(rates[1:], 1e-6) ** -gamma * since) ** -beta
        return np.maximum(1e-3, floor + height * (reached + 1e-9) ** -alpha + drop * effects @ np.diff(rates))

    def forecast(self, run):
        losses = self.loss(self.constants, self.binned(run), run.losses[0])
        return np.array([run.losses[0], losses, losses, losses])


def main():
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    folder = Path(sys.argv[2])
    print("| Case | Error | At the end | Band | Held | Multi-power law's error | At the end |")
    for case in json.loads((folder / "forecasts.json").read_text()):
        logs = [folder / name for name in case["from"]]
        peer = MultiPowerLaw([Run.read(log) for log in logs])
        ours, theirs = [], []
        for run in (Run.read(folder / name) for name in case["predict"]):
            forecast, refusal = run.forecast_from(logs, case["weight_decay"])
            if forecast is None:
                sys.exit(refusal)
            first = min(2000, run.steps / 10)
            ours.append(Score.of(run, forecast, first))
            theirs.append(Score.of(run, peer.forecast(run), first))
        print(
            f"| {case['name']} | {errors_text(ours)} | {band_text(ours)} | {errors_text(theirs)} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
