"""Runs the export in optax, under jit. The rate is read from the updates of plain SGD."""

import os
import unittest

os.environ["JAX_PLATFORMS"] = "cpu"

import jax
import jax.numpy as jnp
import optax
from designs import GROUPED, HOSTILE_NAMES, IN_PHASES, ONE_CYCLE, RUN, VALLEY
from own_rules import OWN_RULES, QUARTIC_START, assert_ends_as_in_pytorch, own_rule_design, quartic
from situations import CONSTANT, PLAIN, Situations
from situations import GROUPED as IN_GROUPS
from target_case import PARAMETERS, ExportCase, TargetContract


def valley(params):
    return (1 - params["x"]) ** 2 + 100 * (params["y"] - params["x"] ** 2) ** 2


class OptaxTest(TargetContract, ExportCase):
    target = "optax"
    base = {}  # noqa: RUF012
    seen_channels = ("lr",)
    tolerance, floor = 2e-6, 2e-7
    path_tolerance = 1e-6
    own_rates = IN_PHASES

    def steps(self, project, flags, updates, params, loss):
        """The parameters before each update, and the update."""
        optimizer = self.module(project, *flags).make_optimizer()
        accumulate = project.get("accumulate", 1)

        def step(carried, _):
            params, state = carried
            change, state = optimizer.update(jax.grad(loss)(params), state, params)
            return (optax.apply_updates(params, change), state), (params, change)

        _, seen = jax.lax.scan(step, (params, optimizer.init(params)), length=updates * accumulate)
        return jax.tree.map(lambda values: values[accumulate - 1 :: accumulate], seen)

    def applied(self, project, updates, *flags):
        params = {layer: {"weight": jnp.zeros(()), "bias": jnp.zeros(())} for layer in ("fc1", "fc2")}
        _, changes = self.steps(project, flags, updates, params, lambda params: sum(jax.tree.leaves(params)))
        rates = {name: (-changes[name[:3]][name[4:]]).tolist() for name in PARAMETERS}
        return [{name: {"lr": rates[name][step]} for name in PARAMETERS} for step in range(updates)]

    def path(self, project):
        with jax.enable_x64(True):
            params = dict(zip("xy", jnp.array(project["model"]["start"]), strict=True))
            seen, _ = self.steps(project, (), project["steps"], params, valley)
            return jnp.stack([seen["x"], seen["y"]], 1).tolist()

    def test_groups_with_their_own_rates_and_thawing(self):
        self.assert_applies({**RUN, "lr": ONE_CYCLE, "groups": GROUPED["groups"], "accumulate": 2})

    def test_optimizers_walk_like_the_engine_on_every_channel(self):
        channels = {key: GROUPED[key] for key in ("momentum", "beta2")} | {
            "weight_decay": {"kind": "linear", "peak": 9}
        }
        for index, optimizer in enumerate(
            [
                {"kind": kind}
                for kind in ("sgd", "adam", "adamw", "adamax", "radam", "rmsprop", "adadelta", "lion")
            ]
            + [{"kind": "sgd", "nesterov": True, "decoupled": True}, {"kind": "lion", "decoupled": False}]
            + [{"kind": kind} for kind in ("schedule_free_sgd", "adafactor", "lamb")]
            + [
                {"kind": "schedule_free_adamw", "warmup_steps": 5, "r": 1},
                {"kind": "ademamix", "t_alpha_beta3": 9},
            ]
            + [
                {"kind": "prodigy", "d0": 1},
                {"kind": "prodigy", "d0": 1, "d_coef": 900, "growth_rate": 1.1, "decoupled": False},
            ]
            + [
                {"kind": "adafactor", "relative_step": True, "scale_parameter": False},
                {"kind": "adamw", "cautious": True},
            ]
            + [{"kind": "rmsprop", "centered": True}, {"kind": "adagrad", "initial_accumulator_value": 9}]
        ):
            with self.subTest(**optimizer):
                self.assert_walks_like_the_engine(
                    {**VALLEY, **channels, "optimizer": optimizer, "accumulate": 1 + index % 2}
                )

    def test_a_schedule_free_group_gives_its_average(self):
        groups = [
            {"name": "x", "match": ["x"], "optimizer": {"kind": "schedule_free_adamw"}},
            {"name": "y", "match": ["y"]},
        ]
        self.train(project := {**VALLEY, "groups": groups})
        with jax.enable_x64(True):
            schedule = self.module(project)
            optimizer = schedule.make_optimizer()
            state = optimizer.init(
                params := dict(zip("xy", jnp.array(VALLEY["model"]["start"]), strict=True))
            )
            for _ in range(project["steps"]):
                change, state = optimizer.update(jax.grad(valley)(params), state, params)
                params = optax.apply_updates(params, change)
            for name, value in schedule.averaged(params, state).items():
                self.assertAlmostEqual(value.item(), self.weights()[name].item(), 8)

    def test_written_out_rules_train_a_layer_as_the_pytorch_export_does(self):
        for optimizer, more in OWN_RULES:
            with self.subTest(**optimizer):
                project = own_rule_design(optimizer, more)
                schedule, params = self.module(project), [jnp.array(one) for one in QUARTIC_START]
                rule = schedule.make_optimizer()
                state, update = rule.init(params), jax.jit(rule.update)
                for _ in range(project["steps"]):
                    change, state = update(jax.grad(lambda params: quartic(*params))(params), state, params)
                    params = optax.apply_updates(params, change)
                if hasattr(schedule, "averaged"):
                    params = schedule.averaged(params, state)
                assert_ends_as_in_pytorch(params, self.export(project), project)

    def test_norms_are_spared(self):
        fading = {"kind": "linear", "peak": 0.5}
        for optimizer, decay in ("adamw", 0.5), ("adamw", fading), ("sgd", 0.5), ("sgd", fading):
            design = {**RUN, "lr": 0.1, "optimizer": {"kind": optimizer}, "weight_decay": decay}
            params = {"kernel": jnp.ones((1, 1)), "bias": jnp.ones(1)}
            _, changes = self.steps(design | {"spare_norms": True}, (), 1, params, lambda _: 0.0)
            self.assert_close([-changes["kernel"].item(), changes["bias"].item()], [0.05, 0], optimizer)

    def test_its_defaults_do_not_leak_in(self):
        for kind in "adamw", "lion":
            self.assert_walks_like_the_engine({**VALLEY, "lr": 0.05, "optimizer": {"kind": kind}})
        self.assert_walks_like_the_engine({**VALLEY, "clip_norm": 30, "accumulate": 2})

    def test_intervals_thawing_and_mixed_optimizers(self):
        slow = {"name": "x", "match": ["x"], "frozen": 4, "optimizer": {"kind": "adam", "interval": 3}}
        for first in slow, {**slow, "frozen": True}:
            groups = [first, {"name": "y", "match": ["*"]}]
            self.assert_walks_like_the_engine({**VALLEY, "momentum": {"kind": "mirror"}, "groups": groups})

    def test_a_long_decay_stays_within_float32(self):
        rate = {"kind": "exponential", "start": 0.1, "gamma": 0.999997}
        schedule = self.module({"steps": 10**6, "lr": rate}).lr_schedule
        self.assert_close([float(schedule(jnp.int32(900_000)))], [0.1 * 0.999997**900_000], "lr")

    def test_a_model_that_does_not_fit_is_reported(self):
        groups = [{"name": HOSTILE_NAMES[0], "match": ["fc1.*"]}]
        optimizer = self.module({**RUN, "lr": 1, "groups": groups}).make_optimizer()
        self.assertRaisesRegex(ValueError, "fc1.*fits no", optimizer.init, {"other": 1.0})
        self.assertRaisesRegex(
            ValueError, "no group: other", optimizer.init, {"fc1": {"w": 1.0}, "other": 1.0}
        )


class OptaxSituationsTest(Situations, ExportCase):
    target, loop = "optax", "in_optax"
    designs = PLAIN, CONSTANT, IN_GROUPS
    stretches = False
    closeness = 2e-5
    lacks = {  # noqa: RUF012
        "own_rules": "it has no switches, and OptaxTest has its rules",
        "two_processes": "the step is counted in the optimizer's state, whatever the devices",
        "a_wrapped_model": "it has no wrappers that rename parameters",
    }


if __name__ == "__main__":
    unittest.main()
