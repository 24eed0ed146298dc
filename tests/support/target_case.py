"""What every export target must do, given a way to train with its export."""

import csv
import fnmatch
import importlib.util
import io
import math
import sys

from designs import ADAMW, HOSTILE_NAMES, RATES, RUN, WARMUP_COSINE
from torch_case import TorchCase, torch

CHANNELS = ("lr", "momentum", "beta2", "weight_decay")
PARAMETERS = ("fc1.weight", "fc1.bias", "fc2.weight", "fc2.bias")


class ExportCase(TorchCase):
    target = None
    # Past the end.
    extra_updates = 3
    # Relative, and as a share of the channel's peak.
    tolerance, floor = 1e-9, 1e-15

    def exported(self, project, *flags, name="schedule.py"):
        self.cli("export", project, "--to", self.target, "-o", self.folder / name, *flags)
        self.text = (self.folder / name).read_text(encoding="utf-8")
        return self.folder / name

    def module(self, project, *flags):
        spec = importlib.util.spec_from_file_location("schedule", self.exported(project, *flags))
        sys.modules["schedule"] = module = importlib.util.module_from_spec(spec)
        # From its text, since a file that is rewritten within a second may have stale byte code.
        exec(compile(self.text, spec.origin, "exec"), vars(module))
        return module

    def usage(self):
        """The lines that the last export printed for loading it."""
        return self.messages.split("# To load it:\n")[1]

    def scheduled(self, project, updates):
        """For each update and group, the values that `schedule` prints. The last ones hold."""
        steps = {}
        for row in csv.DictReader(io.StringIO(self.cli("schedule", project), newline="")):
            steps.setdefault(row["step"], []).append({key: float(row[key]) for key in CHANNELS if row[key]})
        return [list(steps.values())[min(step, len(steps) - 1)] for step in range(updates)]

    def each_rate(self, design):
        """Each of RATES by name, a project of it, and its `scheduled` values. One call gives them all."""
        groups = [{"name": name, "match": ["*"], "lr": rate} for name, rate in RATES.items()]
        steps = self.scheduled({**RUN, **design, "groups": groups}, RUN["steps"] + self.extra_updates)
        for index, (name, rate) in enumerate(RATES.items()):
            yield name, {**RUN, **design, "lr": rate}, [[values[index]] for values in steps]

    def assert_close(self, got, wanted, what):
        self.assertEqual(len(got), len(wanted), what)
        for step, (a, b) in enumerate(zip(got, wanted, strict=True)):
            close = math.isclose(a, b, rel_tol=self.tolerance, abs_tol=self.floor * max(wanted))
            self.assertTrue(close, f"{what} at step {step} is {a}, expected {b}")


class Trainee:
    """Mixed into an ExportCase that has two ways to train with the export.

    `applied(project, updates, *flags)` gives, for each update, the values of each of PARAMETERS.
    `path(project)` gives x and y before each update.
    """

    base = ADAMW
    seen_channels = CHANNELS
    path_tolerance = 1e-9

    def assert_applies(self, project, *flags, like=None, wanted=None, extra_updates=None):
        """`like` is the project that the flags should make of it."""
        like = like or project
        updates = like["steps"] + (self.extra_updates if extra_updates is None else extra_updates)
        applied = self.applied(project, updates, *flags)
        wanted = wanted or self.scheduled(like, updates)
        patterns = [group["match"] for group in like.get("groups", [{"match": ["*"]}])]
        for name in PARAMETERS:
            group = next(
                i for i, match in enumerate(patterns) if any(fnmatch.fnmatch(name, p) for p in match)
            )
            for channel in set(wanted[0][group]) & set(self.seen_channels):
                got = [values[name][channel] for values in applied]
                self.assert_close(got, [values[group][channel] for values in wanted], f"{channel} of {name}")

    def assert_walks_like_the_engine(self, project):
        torch.testing.assert_close(
            self.path(project), self.engine_path(project), rtol=self.path_tolerance, atol=0
        )


class TargetContract(Trainee):
    # The rates that need nothing but the target's own schedulers.
    own_rates = ()

    def test_every_kind_under_accumulation_and_past_the_end(self):
        for name, project, wanted in self.each_rate({**self.base, "accumulate": 3}):
            with self.subTest(name):
                self.assert_applies(project, wanted=wanted)
                self.assertEqual("lr_at" not in self.text, name in ("constant", *self.own_rates))

    def test_without_accumulation(self):
        for name in "cosine", "step", "exponential":
            with self.subTest(name):
                self.assert_applies({**RUN, **self.base, "lr": RATES[name]})

    def test_another_length_stepped_once_an_epoch(self):
        design = {**self.base, "steps": 12, "accumulate": 2, "lr": {**WARMUP_COSINE, "warmup": 3}}
        like = {**design, **RUN, "lr": {**WARMUP_COSINE, "warmup": 6, "every": 4}}
        self.assert_applies(design, "--steps", 24, "--steps-per-epoch", 4, "--per-epoch", like=like)

    def test_a_name_stays_text(self):
        for name in HOSTILE_NAMES:
            self.assert_applies(
                {**RUN, **self.base, "lr": RATES["linear"], "groups": [{"name": name, "match": ["*"]}]}
            )
