"""The PyTorch export's scheduler at other lengths, on the user's own optimizer."""

import unittest

from torch_case import TorchCase, torch

MIRROR = {"momentum": {"kind": "mirror", "low": 0.8, "high": 0.9}}
ONE_CYCLE = {"kind": "torch_one_cycle", "peak": 0.1}
CYCLIC = {"kind": "cyclic", "low": 0.01, "high": 0.1, "up": "20%", "down": "10%"}
STEPS = {"kind": "step", "start": 0.1, "milestones": [0, "30%", "70%"]}
DESIGNS = [
    {"lr": ONE_CYCLE, **MIRROR},
    {"lr": {**ONE_CYCLE, "pct_start": 0.1}, "momentum": 0.7},
    {"lr": {**ONE_CYCLE, "anneal": "linear", "three_phase": True}, **MIRROR},
    {"lr": {**ONE_CYCLE, "pct_start": 0}, **MIRROR},
    {"lr": {**ONE_CYCLE, "pct_start": 1}, **MIRROR},
    {"lr": CYCLIC, **MIRROR},
    {"lr": {**CYCLIC, "mode": "triangular2", "down": 0}, **MIRROR},
    {"lr": {"kind": "restarts", "peak": 0.1, "period": "20%", "mult": 2}},
    {"lr": STEPS, "groups": [{"name": "a", "match": ["*"], "lr_scale": 3}]},
    {"lr": {**ONE_CYCLE, "pct_start": 0.1, "three_phase": True}, **MIRROR},
    {"lr": {**ONE_CYCLE, "every": "10%"}},
    {"lr": STEPS, "beta2": {"kind": "range", "start": 0.9, "end": 0.99}},
]
ADAMW = {"optimizer": {"kind": "adamw"}, "weight_decay": 0.3}


def own_optimizer(rate=5.0):
    groups = [{"params": [torch.zeros(1)]}, {"params": [torch.zeros(1)], "weight_decay": 0}]
    return torch.optim.AdamW(groups, lr=rate, foreach=False)


def walk(optimizer, scheduler, steps):
    values = []
    for _ in range(steps):
        values.append([(float(g["lr"]), g["betas"][0], g["weight_decay"]) for g in optimizer.param_groups])
        optimizer.step()
        scheduler.step()
    return values


class PytorchStretchingTest(TorchCase):
    def wanted(self, project, steps):
        pairs = list(zip(self.planned(project, "lr"), self.planned(project, "momentum"), strict=True))
        pairs += pairs[-1:] * (steps - len(pairs))
        return [[(*pair, 0.3), (*pair, 0.0)] for pair in pairs]

    def test_they_stretch_over_the_users_optimizer_and_hold_their_last_values(self):
        for design in DESIGNS:
            made = self.export({"steps": 40, **ADAMW, **design})
            for total in 10, 40, 130:
                with self.subTest(design=design, total=total):
                    optimizer = own_optimizer()
                    got = walk(optimizer, made["make_scheduler"](optimizer, total), total + 3)
                    wanted = self.wanted({"steps": total, **ADAMW, **design}, total + 3)
                    torch.testing.assert_close(got, wanted, rtol=1e-9, atol=1e-16)

    def test_the_schedulers_state_alone_resumes_them(self):
        for design in DESIGNS:
            with self.subTest(design=design):
                make = self.export({"steps": 40, **ADAMW, **design})["make_scheduler"]
                first, second = own_optimizer(), own_optimizer()
                running, resumed = make(first, 50), make(second, 50)
                walk(first, running, 23)
                resumed.load_state_dict(running.state_dict())
                self.assertEqual(walk(second, resumed, 30), walk(first, running, 30))

    def test_a_rate_that_is_a_tensor_stays_that_tensor(self):
        for design in DESIGNS:
            with self.subTest(design=design):
                project = {"steps": 40, **ADAMW, **design}
                optimizer = own_optimizer(rate := torch.tensor(5.0))
                got = walk(optimizer, self.export(project)["make_scheduler"](optimizer), 40)
                torch.testing.assert_close(got, self.wanted(project, 40), rtol=1e-6, atol=1e-16)
                self.assertIs(optimizer.param_groups[0]["lr"], rate)

    def test_a_factor_for_each_step_is_stretched_with_the_run(self):
        fading = {"steps": 40, **ADAMW, "lr": {**CYCLIC, "mode": "exp_range", "gamma": 0.81}}
        optimizer = own_optimizer()
        got = walk(optimizer, self.export(fading)["make_scheduler"](optimizer, 80), 80)
        longer = {**fading, "steps": 80, "lr": {**fading["lr"], "gamma": 0.9}}
        torch.testing.assert_close(got, self.wanted(longer, 80), rtol=1e-9, atol=0)

    def test_a_stretched_period_is_rounded_up_so_that_the_run_does_not_end_on_a_restart(self):
        design = {"steps": 21, **ADAMW, "lr": {"kind": "restarts", "peak": 0.1, "period": 7}}
        optimizer = own_optimizer()
        got = walk(optimizer, self.export(design)["make_scheduler"](optimizer, 50), 50)
        longer = {**design, "steps": 50, "lr": {**design["lr"], "period": 17}}
        torch.testing.assert_close(got, self.wanted(longer, 50), rtol=1e-9, atol=0)

    def test_a_thousand_halvings_do_not_overflow(self):
        project = {"steps": 2100, **ADAMW, "lr": {**CYCLIC, "up": 1, "down": 1, "mode": "triangular2"}}
        optimizer = own_optimizer()
        got = walk(optimizer, self.export(project)["make_scheduler"](optimizer), 2100)
        self.assertEqual(got, self.wanted(project, 2100))


if __name__ == "__main__":
    unittest.main()
