"""`lrlab.scheduler` and `lrlab.load`, held to `lrlab-cli`."""

import inspect
import io
import json
import os
import subprocess
import sys
import unittest
import warnings
from unittest import mock

from designs import GROUPED, RATES, RUN, VALLEY
from engine_client import PACKAGE, ROOT
from target_case import ExportCase
from torch_case import closure_of, rosenbrock, surface, torch
from torch_target import values_of

sys.path.insert(0, str(PACKAGE))
import lrlab
from lrlab import registry
from lrlab.optim.slots import SLOTS
from lrlab.optim.stages import read_optimizers, staged
from lrlab.standalone import curves
from lrlab.standalone.rule import Rule

FORMULAS = [
    "2^-1^2 * 3 - -2^2 + 2**3**0.5 / 4 / 2",
    "min(1, 1 / t, 7) + max(0, log(t)) + 1 / (1 + exp(1000 - t))",
    "t < 2 ? 1 : t >= 9 && t != 11 || t == 4 ? 2 : (t > 5 ? 3 : 4)",
    "mod(-t, 5) + round(t / 2) + floor(t / 3) + ceil(t / 7) + abs(-.5e1) + pow(t, 0.5) + (t <= 3 == 1)",
    "3 + sin(t) * cos(pi * t / T) + tanh(t) + atan(t) + asin(t / T) + acos(t / T) + tan(t / T)",
    "t > 3 ? sqrt(t - 4) + ln(t) + log2(t) + log10(t) : 1.",
    "+".join(["1"] * 2000),
]


class SchedulerCase(ExportCase):
    floor = 1e-14

    def file(self, project):
        (path := self.folder / "design.json").write_text(json.dumps({"lrlab": 1, **project}))
        return path

    def walk(self, optimizer, scheduler, updates):
        rows = []
        for _ in range(updates):
            rows.append([values_of(one) | {"name": one.get("name")} for one in optimizer.param_groups])
            optimizer.step()
            scheduler.step()
        return rows

    def assert_follows(self, path, wanted, **arguments):
        """With a parameter for each pattern p0, p1 and so on."""
        model = torch.nn.ParameterDict({f"p{index}": torch.zeros(1) for index in range(len(wanted[0]))})
        got = self.walk(*lrlab.load(path, model, **arguments), len(wanted))
        for index, first in enumerate(got[0]):
            for channel in wanted[0][index].keys() & wanted[-1][index].keys():
                columns = ([row[index][channel] for row in rows] for rows in (got, wanted))
                self.assert_close(*columns, f"{channel} of {first['name']}")

    def project_of(self, rates, **keys):
        groups = [
            {"name": name, "match": [f"p{i}"], "lr": rate} for i, (name, rate) in enumerate(rates.items())
        ]
        return {**RUN, **GROUPED, "groups": groups, **keys}


class RegistryTest(SchedulerCase):
    def test_the_packages_copy_is_up_to_date(self):
        printed = subprocess.run(
            [os.environ["LRLAB_CLI"], "generate", "registry"], capture_output=True, text=True
        )
        stored = (PACKAGE / "lrlab/registry.json").read_text(encoding="utf-8")
        self.assertEqual(stored, printed.stdout, "write it anew with: lrlab-cli generate registry")

    def test_every_entry_has_its_python(self):
        for name, kind in registry.CURVES.items():
            if not kind["follows_rate"]:
                taken = inspect.signature(getattr(curves, f"{name}_curve")).parameters.keys()
                fields = kind["fields"].keys() - {"every"} | ({"levels"} if kind["has_mirror"] else set())
                self.assertEqual(taken - {"step", "length"}, fields, name)
        for name, kind in registry.OPTIMIZERS.items():
            (optimizer,) = read_optimizers({"kind": name}, lambda steps, _: steps)
            stage = staged({"thaws_at": 0}, [optimizer], {}, None, True)
            if name == "trust_ncg":
                self.assertIsNone(stage["optimizer"])
            elif issubclass(stage["optimizer"], Rule):
                # An export passes only the options that the design gives.
                made = values_of(defaults := stage["optimizer"]([torch.zeros(2, 2)]).defaults)
                self.assertLessEqual((kind["channels"] | {"lr": made["lr"]}).items(), made.items(), name)
                self.assertLessEqual(stage["options"].items(), (defaults | {"cautious": False}).items(), name)
            else:
                self.assertIn(name, SLOTS)


class CurvesTest(SchedulerCase):
    def test_every_kind_at_many_lengths_with_and_without_stairs(self):
        for steps in 24, 25, 97, 1000:
            for every in None, 1, 5, "1ep", "13%":
                with self.subTest(steps=steps, every=every):
                    stairs = {"every": every} if every else {}
                    rates = {name: rate | stairs for name, rate in RATES.items() if name != "constant"}
                    rates["points"] = rates["points"] | {"points": RATES["points"]["points"][:2]}
                    project = self.project_of(RATES if steps == 24 and not every else rates, steps=steps)
                    self.assert_follows(self.file(project), self.scheduled(project, steps + 2))

    def test_the_shortest_runs(self):
        rates = {name: rate for name, rate in RATES.items() if "one_cycle" in name or name == "range"}
        for steps in range(1, 8):
            project = self.project_of(rates, steps=steps)
            self.assert_follows(self.file(project), self.scheduled(project, steps))

    def test_the_reference_cases(self):
        for case in json.loads((ROOT / "tests/cases/schedules.json").read_text()):
            with self.subTest(case["name"]):
                if "text" in case:
                    (path := self.folder / "design.json").write_bytes(case["text"].encode())
                else:
                    groups = case["project"].get("groups", [])
                    groups = [{**one, "match": [f"p{index}"]} for index, one in enumerate(groups)]
                    path = self.file(case["project"] | ({"groups": groups} if groups else {}))
                columns = [
                    {key: one for key, one in own.items() if one[0] is not None}
                    for own in case["expect"].values()
                ]
                steps = range(len(next(iter(columns[0].values()))))
                self.assert_follows(
                    path, [[{key: one[t] for key, one in own.items()} for own in columns] for t in steps]
                )

    def test_formulas(self):
        project = self.project_of({text[:60]: {"kind": "formula", "expr": text} for text in FORMULAS})
        self.assert_follows(self.file(project), self.scheduled(project, 24))

    def test_an_exported_config_loads_as_its_project_does(self):
        project = self.project_of(RATES, optimizer=[{"kind": "adamw"}, {"kind": "rmsprop", "at": "50%"}])
        project["groups"][1] |= {"frozen": "2ep", "lr_scale": 0.1}
        del project["momentum"], project["beta2"]
        self.target = "json"
        self.assert_follows(self.exported(project, name="config.json"), self.scheduled(project, 26))

    def test_total_steps_stretches_the_design_as_an_export_does(self):
        rates = {name: rate for name, rate in RATES.items() if name != "formula"}
        project = self.project_of(rates | {"table": {"kind": "list", "values": [1, 2, 3]}})
        project["groups"][1]["frozen"] = 5
        stretched = json.loads(self.cli("export", project, "--to", "json", "--steps", 72))
        self.assert_follows(self.file(project), self.scheduled(stretched, 72), total_steps=72)

    def test_an_epoch_comes_from_the_file_or_an_argument(self):
        design = {"epochs": 2.5, "accumulate": 2, "lr": {"kind": "linear", "peak": 1, "warmup": "1ep"}}
        wanted = self.scheduled(design | {"steps_per_epoch": 6}, 16)
        described = {"training_rows": 100, "validation_rows": 0, "batches": 13}
        self.assert_follows(self.file(design | {"described": described, "steps_per_epoch": 9}), wanted)
        table = {
            "data": {"source": "csv", "path": "a.csv", "batch_size": 8},
            "described": {"training_rows": 100},
        }
        self.assert_follows(self.file(design | table), wanted)
        self.assert_follows(self.file(design | {"steps_per_epoch": 9}), wanted, steps_per_epoch=6)
        self.assert_follows(self.file(design), wanted, total_steps=15)


class TrainingTest(SchedulerCase):
    MIXED = [  # noqa: RUF012
        {
            "name": "x",
            "match": ["x"],
            "frozen": 3,
            "optimizer": {"kind": "sgd", "interval": 4, "average": True},
        },
        {
            "name": "y",
            "match": ["*"],
            "lr_scale": 9,
            "optimizer": [{"kind": "adamw"}, {"kind": "adamax", "at": 14}],
        },
    ]
    DESIGNS = (
        VALLEY | {"groups": MIXED, "momentum": {"kind": "mirror"}, "clip_norm": 20},
        VALLEY | {"optimizer": {"kind": "lbfgs", "max_iter": 2}, "lr": 0.1},
    )

    def descend(self, model, optimizer, scheduler, updates):
        path = []
        for _ in range(updates):
            path.append([model["x"].item(), model["y"].item()])
            optimizer.step(closure_of(optimizer, lambda: rosenbrock(model)))
            scheduler.step()
        return path

    def test_load_walks_the_path_of_the_engine_and_resumes_on_it(self):
        for project in self.DESIGNS:
            model = surface(VALLEY["model"]["start"])
            parts = model, *lrlab.load(self.file(project), model)
            path = self.descend(*parts, 10)
            torch.save([part.state_dict() for part in parts], saved := io.BytesIO())
            rest = self.descend(*parts, 14)
            torch.testing.assert_close(path + rest, self.engine_path(project), rtol=1e-7, atol=0)
            model = surface([0, 0])
            parts = model, *lrlab.load(self.file(project), model)
            for part, state in zip(
                parts, torch.load(io.BytesIO(saved.getvalue()), weights_only=True), strict=True
            ):
                part.load_state_dict(state)
            self.assertEqual(self.descend(*parts, 14), rest)

    def test_the_average_of_the_weights_is_the_engines(self):
        project = VALLEY | {"ema": 0.8}
        model = surface(VALLEY["model"]["start"])
        optimizer, scheduler = lrlab.load(self.file(project), model)
        average = lrlab.average(self.file(project), model, optimizer)
        self.descend(model, optimizer, scheduler, 24)
        self.train(project)
        torch.testing.assert_close(dict(average.module.state_dict()), self.averaged_weights())
        with self.assertRaisesRegex(lrlab.InputError, "ema: missing"):
            lrlab.average(self.file(VALLEY), model, optimizer)

    def test_training_at_the_average_is_refused(self):
        model = surface(VALLEY["model"]["start"])
        parts = model, *lrlab.load(self.file(VALLEY | {"optimizer": {"kind": "schedule_free_sgd"}}), model)
        self.descend(*parts, 3)
        parts[1].eval()
        self.assertRaisesRegex(RuntimeError, r"optimizer\.train\(\)", self.descend, *parts, 1)

    def test_it_drives_an_optimizer_of_your_own(self):
        project = {**RUN, **GROUPED, "groups": []}
        del project["groups"]
        wanted = [row[0] for row in self.scheduled(project, 24)]
        groups = [
            {"params": [torch.zeros(1, requires_grad=True)], "weight_decay": decay} for decay in (0.1, 0)
        ]
        optimizer = torch.optim.AdamW(groups, lr=(rate := torch.tensor(1.0, dtype=torch.float64)))
        scheduler = lrlab.scheduler(optimizer, self.file(project))
        for values in wanted:
            decayed, spared = optimizer.param_groups
            got = [float(rate), *spared["betas"], decayed["weight_decay"], spared["weight_decay"]]
            self.assert_close(got, [*values.values(), 0], "the channels")
            self.walk(optimizer, scheduler, 1)

    def test_what_your_own_optimizer_cannot_follow_gets_a_warning(self):
        for design, words in (
            ({"momentum": 0.5}, "no momentum"),
            ({"optimizer": [{"kind": "sgd"}, {"kind": "adam", "at": 2}]}, "can switch"),
        ):
            with self.assertWarnsRegex(UserWarning, words):
                lrlab.scheduler(torch.optim.Adagrad(surface([0, 0]).parameters()), self.file(VALLEY | design))

    def test_fixed_parameters_join_no_group(self):
        model = surface([0, 0])
        model["x"].requires_grad_(False)
        with self.assertWarnsRegex(UserWarning, "requires_grad off"):
            optimizer, _ = lrlab.load(self.file(VALLEY), model)
        self.assertEqual([len(one["params"]) for one in optimizer.param_groups], [1])


class RefusalsTest(SchedulerCase):
    def refusal_of(self, path):
        with self.assertRaises(lrlab.InputError) as caught, warnings.catch_warnings():
            lrlab.load(path, surface([0, 0]))
        self.assertIn(path.name, str(caught.exception))
        return str(caught.exception)

    def test_the_reference_cases(self):
        for case in json.loads((ROOT / "tests/cases/rejections.json").read_text()):
            if case["name"] not in ("too-deep", "model-too-large"):
                with self.subTest(case["name"]):
                    (path := self.folder / "bad.json").write_text(
                        case.get("text") or json.dumps(case["project"])
                    )
                    self.assertIn(case["mentions"], self.refusal_of(path))

    def test_a_formula_is_never_run(self):
        for text in (
            "__import__('os').getpid()",
            "t.real",
            "1 < t < 2",
            "sin(1, 2)",
            "t = 1",
            "(" * 4000,
            "1, 2",
        ):
            self.assertIn(
                "lr.expr", self.refusal_of(self.file({"steps": 5, "lr": {"kind": "formula", "expr": text}}))
            )

    def test_other_faults(self):
        for design, words in [
            ({"epochs": 1, "lr": 1}, "steps_per_epoch"),
            ({"steps": 5, "lr": 1, "optimizer": {"kind": "trust_ncg"}}, "no trust_ncg"),
            ({"steps": 5, "lr": 1, "groups": [{"name": "a", "match": ["x"]}]}, "in no group: y"),
            ({"steps": 5, "lr": {"kind": "cosine", "peak": 1, "warmup": "soon"}}, "lr.warmup"),
        ]:
            self.assertIn(words, self.refusal_of(self.file(design)))
        (path := self.folder / "design.yaml").write_text("lrlab: 1")
        with mock.patch.dict(sys.modules, yaml=None):
            self.assertIn("pip install PyYAML", self.refusal_of(path))


if __name__ == "__main__":
    unittest.main()
