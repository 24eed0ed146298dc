"""Runs exported code in real PyTorch and compares it with lrlab's own schedule and engine."""

import json
import unittest
from functools import partial
from pathlib import Path

from torch_case import TorchCase, closure_of, rosenbrock, surface, torch

CASES = Path(__file__).resolve().parents[2] / "cases"
REFUSED = ("trust_ncg",)
ONE_CYCLE = {"lr": {"kind": "one_cycle", "peak": 0.1}, "momentum": {"kind": "mirror"}}


def two_layers():
    return torch.nn.ModuleDict({"fc1": torch.nn.Linear(2, 2), "fc2": torch.nn.Linear(2, 2)})


def values_over(optimizer, scheduler, steps, read):
    values = []
    for _ in range(steps):
        values.append([read(group) for group in optimizer.param_groups])
        optimizer.step()
        scheduler.step()
    return values


class PytorchExportTest(TorchCase):
    def descend(self, project, with_closure):
        """Rosenbrock's valley under the export, rebuilt from its saved state half way."""
        made = self.export(project)
        model = surface(project["model"]["start"])
        optimizer = made["make_optimizer"](model)
        scheduler = made["make_scheduler"](optimizer)

        path = []
        for step in range(project["steps"]):
            if step == project["steps"] // 2:
                torch.save([optimizer.state_dict(), scheduler.state_dict()], self.folder / "state.pt")
                states = torch.load(self.folder / "state.pt", weights_only=True)
                optimizer = made["make_optimizer"](model)
                scheduler = made["make_scheduler"](optimizer)
                optimizer.load_state_dict(states[0])
                scheduler.load_state_dict(states[1])
            path.append([model["x"].item(), model["y"].item()])
            closure = closure_of(optimizer, partial(rosenbrock, model))
            if with_closure:
                optimizer.step(closure)
            else:
                closure()
                optimizer.step()
            scheduler.step()
        return path

    def test_schedules_are_the_same_doubles(self):
        for case in json.loads((CASES / "schedules.json").read_text()):
            project = case.get("project", {})
            if "steps" not in project:
                continue
            with self.subTest(case["name"]):
                made = self.export(project)
                optimizer = made["make_optimizer"](two_layers())
                scheduler = made["make_scheduler"](optimizer)
                rows = values_over(optimizer, scheduler, project["steps"], lambda g: (g["lr"], g["momentum"]))
                wanted = zip(self.planned(project, "lr"), self.planned(project, "momentum"), strict=True)
                self.assertEqual([pair for row in rows for pair in row], list(wanted))

    def test_optimizers_follow_the_reference(self):
        for index, case in enumerate(json.loads((CASES / "optimizers.json").read_text())):
            if "expect" not in case or case["name"].startswith(REFUSED):
                continue
            with self.subTest(case["name"]):
                wanted = [list(pair) for pair in zip(case["expect"]["x"], case["expect"]["y"], strict=True)]
                path = self.descend(case["project"], with_closure=index % 2 == 0)
                torch.testing.assert_close(path, wanted, rtol=1e-7, atol=1e-9)

    def test_the_engine_and_the_export_agree_on_every_channel(self):
        for kind in (
            "sgd",
            "adam",
            "adamw",
            "adamax",
            "nadam",
            "radam",
            "rmsprop",
            "adagrad",
            "adadelta",
            "lion",
        ):
            for decoupled in (False, True):
                project = {
                    "model": {"kind": "surface", "start": [-1, 1.5]},
                    "steps": 30,
                    "optimizer": {"kind": kind, "decoupled": decoupled},
                    "lr": {"kind": "range", "start": 1e-5, "end": 1e-3},
                    "momentum": {"kind": "list", "values": [0, 0.5, 0, 0.9], "every": 3},
                    "beta2": {"kind": "range", "start": 0.8, "end": 0.99, "scale": "linear"},
                    "weight_decay": {"kind": "one_cycle", "peak": 2},
                }
                with self.subTest(kind=kind, decoupled=decoupled):
                    # PyTorch keeps NAdam's product of momenta in float32.
                    self.assert_agreement(project, decoupled, 1e-7 if kind == "nadam" else 1e-9)

    def assert_agreement(self, project, with_closure, tolerance=1e-9):
        path = self.descend(project, with_closure)
        torch.testing.assert_close(path, self.engine_path(project), rtol=tolerance, atol=0)

    def test_switches_averages_and_thawing_carry_over(self):
        first = [
            {"kind": "adagrad", "initial_accumulator_value": 50, "interval": 4, "average": True},
            {"kind": "sgd", "at": 9, "interval": 4, "average": True, "decoupled": True},
            {"kind": "adagrad", "at": 22, "initial_accumulator_value": 9},
        ]
        second = [{"kind": "adamw"}, {"kind": "rmsprop", "at": "50%"}, {"kind": "lion", "at": 21}]
        groups = [
            {"name": "x", "match": ["x"], "frozen": 2, "optimizer": first},
            {"name": "y", "match": ["y"], "optimizer": second},
        ]
        project = {
            "model": {"kind": "surface", "start": [-1, 1.5]},
            "steps": 30,
            "lr": 1e-3,
            "groups": groups,
        }
        self.assert_agreement(project, with_closure=False)
        self.assert_agreement(project | {"momentum": 0.5, "weight_decay": 2}, with_closure=True)

    def test_lbfgs_takes_its_closure(self):
        optimizer = {"kind": "lbfgs", "max_iter": 3, "history_size": 2}
        project = {"model": {"kind": "surface", "start": [-1, 1.5]}, "steps": 8, "lr": 0.1}
        self.assert_agreement(project | {"optimizer": optimizer}, with_closure=True, tolerance=1e-7)

    def test_what_pytorch_lacks_is_refused_by_name(self):
        for kind in (*REFUSED, "lbfgs"):
            project = {"steps": 2, "lr": 1, "weight_decay": 1, "optimizer": {"kind": kind}}
            self.assertIn(kind, self.refusal(project, "pytorch"))

    def test_formulas_give_the_same_doubles(self):
        for expr in (
            "min(t^-0.5, t * 4^-1.5, 1 / t) + exp(log(t)) - -1",
            "t < 2 ? 1 : (t < 4 || t == 7 && T > 1 ? 2 : 3) / (1 + exp(900 * (t - 8))) / 3",
            "min(1, floor(T / t)) + (sqrt(t - 3) > 1 ? 1 : 2) + max(0, 1 / (-t))",
            "(t > 3) * (1 - (2 - t) / T) + mod(t, 3) * abs(-sin(t))^2 + round(t / 2) + (t < 5 == 1)",
        ):
            with self.subTest(expr):
                project = {"steps": 10, "lr": {"kind": "formula", "expr": expr, "scale": 0.3}}
                made = self.export(project)
                optimizer = made["make_optimizer"](two_layers())
                rows = values_over(optimizer, made["make_scheduler"](optimizer), 10, lambda g: g["lr"])
                self.assertEqual([row[0] for row in rows], self.planned(project, "lr"))

    def test_a_formula_that_leaves_its_range_when_stretched_is_refused_at_once(self):
        made = self.export({"steps": 100, "lr": {"kind": "formula", "expr": "1 - t / 100"}})
        with self.assertRaisesRegex(ValueError, "lr .* at step 101"):
            made["make_scheduler"](made["make_optimizer"](two_layers()), 200)

    def test_it_stretches_over_the_users_own_optimizer(self):
        made = self.export({"steps": 10, "weight_decay": 0.3, **ONE_CYCLE})
        model = two_layers()
        groups = [
            {"params": model["fc1"].parameters()},
            {"params": model["fc2"].parameters(), "weight_decay": 0},
        ]
        optimizer = torch.optim.AdamW(groups)
        scheduler = made["make_scheduler"](optimizer, total_steps=50)
        rows = values_over(optimizer, scheduler, 53, lambda g: (g["lr"], g["betas"][0], g["weight_decay"]))
        longer = {"steps": 50, **ONE_CYCLE}
        wanted = list(zip(self.planned(longer, "lr"), self.planned(longer, "momentum"), strict=True))
        wanted += wanted[-1:] * 3
        self.assertEqual(rows, [[(*pair, 0.3), (*pair, 0)] for pair in wanted])

    def test_the_state_is_the_step_and_patterns_can_be_edited(self):
        made = self.export({"steps": 10, **ONE_CYCLE})
        optimizer = made["make_optimizer"](two_layers())
        scheduler = made["make_scheduler"](optimizer)
        scheduler.load_state_dict({"last_epoch": 3, "total_steps": 10})
        self.assertEqual(scheduler.state_dict(), {"last_epoch": 3})
        self.assertEqual(
            [optimizer.param_groups[0][key] for key in ("name", "lr", "momentum")], ["all", 0.1, 0.85]
        )
        for patterns in ["fc1.*"], ["*", "layer9.*"]:
            made["GROUPS"][0]["match"] = patterns
            self.assertRaisesRegex(ValueError, "in no group|fits no", made["make_optimizer"], two_layers())

    def test_freezing_leaves_the_model_alone_and_reaches_the_users_own_optimizer(self):
        made = self.export({"steps": 4, "lr": 0.1, "groups": [{"name": "a", "match": ["*"], "frozen": 2}]})
        model = torch.nn.Linear(1, 1)
        optimizer = torch.optim.Adam(model.parameters())
        scheduler = made["make_scheduler"](optimizer)
        for _ in range(3):
            optimizer.zero_grad()
            model(torch.ones(1)).backward()
            optimizer.step()
            scheduler.step()
        self.assertEqual(optimizer.state[model.weight]["step"], 1)

    def test_a_list_stretches_too(self):
        made = self.export({"steps": 4, "lr": {"kind": "list", "values": [1, 2], "every": 2}})
        optimizer = made["make_optimizer"](two_layers())
        rows = values_over(optimizer, made["make_scheduler"](optimizer, 6), 6, lambda g: g["lr"])
        self.assertEqual(rows, [[1], [1], [1], [2], [2], [2]])

    def test_names_stay_text(self):
        name = '"""\n# end\nraise SystemExit("\\") {x} $TABLE é\x00'
        made = self.export({"steps": 2, "lr": 1, "groups": [{"name": name, "match": ["*"]}]})
        self.assertEqual(made["make_optimizer"](two_layers()).param_groups[0]["name"], name)

    def test_a_model_that_does_not_fit_is_reported(self):
        def optimizer_for(pattern, model):
            project = {"steps": 2, "lr": 1, "groups": [{"name": "a", "match": [pattern]}]}
            return self.export(project)["make_optimizer"](model)

        self.assertRaisesRegex(ValueError, "layer9", optimizer_for, "layer9.*", two_layers())
        self.assertRaisesRegex(ValueError, "fc2.bias", optimizer_for, "fc1.*", two_layers())
        model = two_layers()
        model["fc1"].requires_grad_(False)
        with self.assertWarnsRegex(UserWarning, "2 parameters have requires_grad off"):
            self.assertEqual(len(optimizer_for("*", model).param_groups[0]["params"]), 2)

    def test_saved_weights_fit_the_pytorch_module(self):
        model = {"kind": "cnn", "channels": [3], "hidden": []}
        project = {"data": {"source": "fashion-mnist"}, "model": model, "steps": 5, "lr": 0.01}
        self.train(project)
        module = torch.nn.Module()
        module.conv1 = torch.nn.Conv2d(1, 3, 3, padding=1, bias=False)
        module.bn1 = torch.nn.BatchNorm2d(3)
        module.fc1 = torch.nn.Linear(3 * 14 * 14, 10)
        module.load_state_dict(self.weights(), strict=True)
        self.assertEqual(module.bn1.num_batches_tracked, 5)


if __name__ == "__main__":
    unittest.main()
