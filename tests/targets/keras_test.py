"""Runs the export through Keras' fit, compiled by JAX."""

import os
import unittest

os.environ.update(KERAS_BACKEND="jax", JAX_PLATFORMS="cpu")

import keras
import numpy as np
from designs import IN_PHASES, RATES, RUN, VALLEY
from own_rules import OWN_RULES, QUARTIC_START, assert_ends_as_in_pytorch, own_rule_design, quartic
from situations import CONSTANT, PLAIN, Situations
from target_case import PARAMETERS, ExportCase, TargetContract


class Valley(keras.Model):
    def __init__(self, start):
        super().__init__()
        self.place = self.add_weight((2,), lambda shape, dtype: keras.ops.array(start, dtype))

    def call(self, rows):
        x, y = self.place[0], self.place[1]
        return rows + (1 - x) ** 2 + 100 * (y - x**2) ** 2


class Quartic(keras.Model):
    def __init__(self):
        super().__init__()
        self.parts = [
            self.add_weight(one.shape, lambda shape, dtype, one=one: keras.ops.array(one, dtype))
            for one in QUARTIC_START
        ]
        self.built = True

    def call(self, rows):
        return rows + quartic(*map(keras.ops.convert_to_tensor, self.parts))


class KerasTest(TargetContract, ExportCase):
    target = "keras"
    base = {}  # noqa: RUF012
    seen_channels = ("lr",)
    tolerance, floor = 2e-6, 2e-7
    path_tolerance = 5e-6
    own_rates = IN_PHASES

    def fit(self, model, project, flags, rows, callbacks=()):
        model.compile(optimizer=self.module(project, *flags).make_optimizer(), loss=lambda _, made: made)
        rows = np.repeat(rows, project.get("accumulate", 1), axis=0)
        model.fit(rows, rows[:, :1], batch_size=1, shuffle=False, verbose=0, callbacks=list(callbacks))

    def applied(self, project, updates, *flags):
        """Update t has a gradient of 1 for weight t alone, so plain SGD leaves its rate there."""
        model = keras.Sequential(
            [keras.Input((updates,)), keras.layers.Dense(1, use_bias=False, kernel_initializer="zeros")]
        )
        self.fit(model, project, flags, np.eye(updates, dtype="float32"))
        return [
            {name: {"lr": -float(weight)} for name in PARAMETERS} for weight in model.get_weights()[0][:, 0]
        ]

    def path(self, project):
        model, places = Valley(project["model"]["start"]), []

        class Recorder(keras.callbacks.Callback):
            def on_train_batch_begin(self, batch, logs=None):
                places.append(self.model.place.numpy().tolist())

        self.fit(model, project, (), np.zeros((project["steps"], 1), "float32"), [Recorder()])
        return places[:: project.get("accumulate", 1)]

    def test_optimizers_walk_like_the_engine(self):
        for optimizer, channels in (
            ({"kind": "sgd"}, {"momentum": 0.9, "weight_decay": 2, "clip_norm": 30, "accumulate": 2}),
            ({"kind": "sgd", "nesterov": True, "decoupled": True}, {"momentum": 0.5, "weight_decay": 2}),
            ({"kind": "adamw"}, {"lr": 0.05, "accumulate": 2}),
            ({"kind": "adam", "amsgrad": True}, {"momentum": 0.8, "beta2": 0.9, "weight_decay": 50}),
            ({"kind": "adamax"}, {}),
            ({"kind": "nadam", "momentum_decay": 1}, {}),
            ({"kind": "rmsprop", "centered": True}, {"lr": 1e-3, "momentum": 0.5}),
            ({"kind": "adagrad", "initial_accumulator_value": 900}, {}),
            ({"kind": "adadelta"}, {"lr": 1}),
            ({"kind": "lion"}, {"weight_decay": 2}),
            ({"kind": "ftrl", "l1": 0.5, "l2": 2}, {"lr": 0.5}),
        ):
            with self.subTest(**optimizer):
                self.assert_walks_like_the_engine({**VALLEY, **channels, "optimizer": optimizer})

    def test_written_out_rules_train_a_layer_as_the_pytorch_export_does(self):
        for index, (optimizer, more) in enumerate(OWN_RULES):
            with self.subTest(**optimizer):
                project = own_rule_design(optimizer, more) | {"accumulate": 1 + index % 2}
                model, callbacks = Quartic(), getattr(self.module(project), "UseAverage", None)
                self.fit(
                    model,
                    project,
                    (),
                    np.zeros((project["steps"], 1), "float32"),
                    [callbacks()] if callbacks else [],
                )
                assert_ends_as_in_pytorch(model.get_weights(), self.export(project), project)

    def test_a_schedule_free_run_is_validated_and_saved_at_its_average_and_goes_on(self):
        project = own_rule_design({"kind": "schedule_free_adamw"}, {})
        schedule, model, rows = self.module(project), Quartic(), np.zeros((3, 1), "float32")
        model.compile(optimizer=schedule.make_optimizer(), loss=lambda _, made: made)
        for _ in range(2):
            history = model.fit(rows, rows, 1, 2, 0, [schedule.UseAverage()], validation_data=(rows, rows))
            self.assertAlmostEqual(history.history["val_loss"][-1] / quartic(*model.get_weights()), 1, 5)
            model.save_weights(self.folder / "last.weights.h5")
            model = Quartic()
            model.compile(optimizer=schedule.make_optimizer(), loss=lambda _, made: made)
            model.optimizer.build(model.trainable_variables)
            model.load_weights(self.folder / "last.weights.h5")
        assert_ends_as_in_pytorch(model.get_weights(), self.export(project), project)

    def test_norms_are_spared(self):
        for decoupled in True, False:
            design = {
                **RUN,
                "lr": 0.1,
                "optimizer": {"kind": "sgd", "decoupled": decoupled},
                "weight_decay": 0.5,
            }
            layer = keras.layers.Dense(1, kernel_initializer="ones", bias_initializer="ones")
            model = keras.Sequential([keras.Input((1,)), layer, keras.layers.Rescaling(0)])
            self.fit(model, design | {"spare_norms": True}, (), np.ones((1, 1), "float32"))
            self.assert_close([one.item() for one in model.get_weights()], [0.95, 1], "the weights")

    def test_a_saved_model_keeps_its_optimizer_and_its_place_in_the_schedule(self):
        project = {**RUN, "lr": RATES["one_cycle"], "momentum": 0.9}
        model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1)])
        self.fit(model, project, (), np.ones((5, 1), "float32"))
        model.compile(optimizer=model.optimizer, loss="mse")
        model.save(self.folder / "model.keras")
        optimizer = keras.saving.load_model(self.folder / "model.keras").optimizer
        self.assertIs(type(optimizer), type(model.optimizer))
        self.assert_close([float(optimizer.learning_rate)], [self.planned(project, "lr")[5]], "lr")


class KerasSituationsTest(Situations, ExportCase):
    target, loop = "keras", "in_keras"
    designs = CONSTANT, PLAIN
    stretches = False
    closeness = 2e-5
    lacks = {  # noqa: RUF012
        "own_rules": "it has no switches, and KerasTest has its rules",
        "two_processes": "the step is counted in the optimizer's state, whatever the devices",
        "a_wrapped_model": "it has no wrappers that rename parameters",
    }

    def test_weights_alone_are_loaded_under_a_new_constant(self):
        self.assert_resumes(CONSTANT, CONSTANT | {"lr": 0.001}, variant="weights")


if __name__ == "__main__":
    unittest.main()
