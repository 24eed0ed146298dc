"""Holds the optimizers that torch.optim lacks to the packages that people use: in the built-in engine, and in
the Python that the other engine and the exports share."""

import struct
import unittest
from collections import OrderedDict
from functools import partial

import prodigyopt
import pytorch_optimizer
import schedulefree
import timm.optim
import transformers
from torch_case import TorchCase, rosenbrock, surface, torch

START = [-1.2, 1.5]
ROWS, SIDE, BATCH = 256, 6, 64
ADAFACTOR = partial(transformers.Adafactor, relative_step=False)
SOAP = {"precondition_frequency": 3, "shampoo_beta": 0.9}
PRODIGY = {
    "d0": 1e-3,
    "d_coef": 2,
    "growth_rate": 1.3,
    "beta3": 0.9,
    "use_bias_correction": True,
    "safeguard_warmup": True,
}
FREE = {"warmup_steps": 5, "r": 1, "weight_lr_power": 1}


def case(kind, peak, reference, options=None, theirs=None, **channels):
    """`theirs` are the reference's arguments, where they are not the options and the decay."""
    options = options or {}
    arguments = (options if theirs is None else theirs) | {
        key: channels[key] for key in channels.keys() & {"weight_decay"}
    }
    rate = {"kind": "wsd", "peak": peak, "warmup": 4, "decay": 5}
    return {"optimizer": {"kind": kind, **options}, "lr": rate, **channels}, partial(
        reference, lr=peak, **arguments
    )


CASES = [
    case("schedule_free_adamw", 0.01, schedulefree.AdamWScheduleFree),
    case("schedule_free_adamw", 0.01, schedulefree.AdamWScheduleFree, FREE, weight_decay=0.5),
    case("schedule_free_sgd", 1e-3, schedulefree.SGDScheduleFree),
    case("schedule_free_sgd", 1e-3, schedulefree.SGDScheduleFree, FREE, weight_decay=0.5),
    case("prodigy", 1, prodigyopt.Prodigy),
    case("prodigy", 1, prodigyopt.Prodigy, PRODIGY, weight_decay=0.5),
    case(
        "prodigy",
        1,
        prodigyopt.Prodigy,
        {"decoupled": False},
        {"decouple": False, "betas": (0, 0.999)},
        momentum=0,
        weight_decay=0.5,
    ),
    case("adafactor", 0.03, ADAFACTOR),
    case(
        "adafactor",
        0.01,
        ADAFACTOR,
        {"scale_parameter": False},
        {"scale_parameter": False, "beta1": 0.9},
        momentum=0.9,
        weight_decay=0.5,
    ),
    case("adafactor", 0.03, ADAFACTOR, {"clip_threshold": 0.5, "decay_rate": -0.5}, weight_decay=0.5),
    case(
        "adafactor", 1, lambda parameters, lr: transformers.Adafactor(parameters), {"relative_step": True}, {}
    ),
    case("ademamix", 0.01, pytorch_optimizer.AdEMAMix),
    case(
        "ademamix",
        0.01,
        partial(pytorch_optimizer.AdEMAMix, weight_decouple=True),
        {"alpha": 8, "t_alpha_beta3": 12},
        weight_decay=0.5,
    ),
    case("lamb", 0.02, timm.optim.Lamb),
    case("lamb", 0.02, timm.optim.Lamb, weight_decay=0),
    case(
        "lamb",
        0.02,
        timm.optim.Lamb,
        {"max_grad_norm": 0.1, "trust_clip": True, "always_adapt": True},
        weight_decay=0,
    ),
    case("adamw", 0.01, timm.optim.AdamWLegacy, {"cautious": True}, {"caution": True}, weight_decay=0.5),
    case("lion", 0.003, timm.optim.Lion, {"cautious": True}, {"caution": True}, weight_decay=0.5),
    case("soap", 0.003, pytorch_optimizer.SOAP),
    case("soap", 0.003, pytorch_optimizer.SOAP, SOAP, weight_decay=0.5),
]


class ReferenceCase(TorchCase):
    def descend(self, model, optimizer, loss_of, rates=None, scheduler=None, steps=None, after=lambda: None):
        """The loss before each update. It ends with the weights that are to be validated."""
        getattr(optimizer, "train", lambda: None)()
        losses = []
        for step in range(steps or len(rates)):
            for group in optimizer.param_groups if rates else ():
                group["lr"] = None if group.get("relative_step") else rates[step]
            model.zero_grad()
            (loss := loss_of(model, step)).backward()
            optimizer.step()
            (scheduler.step if scheduler else after)()
            losses.append(loss.item())
        getattr(optimizer, "eval", lambda: None)()
        return losses

    def assert_all_agree(self, project, make_model, make_reference, loss_of, tolerance):
        """Of the change of each parameter."""
        theirs, exported, first = make_model(), make_model(), make_model().state_dict()
        rates = self.planned({key: project[key] for key in ("steps", "lr")}, "lr")
        wanted = self.descend(theirs, make_reference(theirs), loss_of, rates)
        made = self.export(project)
        optimizer = made["make_optimizer"](exported)
        in_python = self.descend(
            exported, optimizer, loss_of, None, made["make_scheduler"](optimizer), len(rates)
        )
        self.rows = self.train(project)
        in_engine = [float(row["loss"]) for row in self.rows]
        for who, losses, weights in (
            ("engine", in_engine, self.weights()),
            ("Python", in_python, exported.state_dict()),
        ):
            torch.testing.assert_close(
                losses, wanted, rtol=tolerance, atol=0, msg=lambda text, who=who: f"{who}: {text}"
            )
            for name, values in theirs.state_dict().items():
                change = (values - first[name]).norm()
                self.assertLess((weights[name] - values).norm(), 10 * tolerance * change, f"{name} in {who}")
        return theirs


class SurfaceTest(ReferenceCase):
    def test_each_matches_in_float64(self):
        for design, reference in CASES:
            with self.subTest(**design["optimizer"]):
                self.assert_all_agree(
                    {"model": {"kind": "surface", "start": START}, "steps": 60, **design},
                    partial(surface, START),
                    lambda model, reference=reference: reference(model.parameters()),
                    lambda model, _: rosenbrock(model),
                    1e-10,
                )

    def test_prodigy_reports_the_rate_that_it_chose(self):
        model, chosen = surface(START), []
        theirs = prodigyopt.Prodigy(model.parameters(), lr=0.5)
        self.descend(
            model,
            theirs,
            lambda *_: rosenbrock(model),
            [0.5] * 40,
            after=lambda: chosen.append(0.5 * theirs.param_groups[0]["d"]),
        )
        rows = self.train(
            {
                "model": {"kind": "surface", "start": START},
                "steps": 41,
                "lr": 0.5,
                "optimizer": {"kind": "prodigy"},
            }
        )
        torch.testing.assert_close(
            [float(row["chosen_lr/all"]) for row in rows[10::10]], chosen[9::10], rtol=1e-9, atol=0
        )


class NetworkTest(ReferenceCase):
    def setUp(self):
        super().setUp()
        pixels = torch.randint(256, (ROWS, SIDE * SIDE), generator=torch.Generator().manual_seed(0))
        self.labels = pixels[:, :10].argmax(1)
        self.inputs = ((pixels - pixels.double().mean()) / pixels.double().std(correction=0)).float()
        for part in ("train", "t10k"):
            images = struct.pack(">4I", 0x803, ROWS, SIDE, SIDE) + bytes(pixels.flatten().tolist())
            (self.folder / f"{part}-images-idx3-ubyte").write_bytes(images)
            labels = struct.pack(">2I", 0x801, ROWS) + bytes(self.labels.tolist())
            (self.folder / f"{part}-labels-idx1-ubyte").write_bytes(labels)

    def task(self, kind):
        """A project's task on the images above, and what makes its model in PyTorch."""
        data = {"source": "fashion-mnist", "path": ".", "batch_size": BATCH, "shuffle": False}
        sizes = {"hidden": [36]} if kind == "mlp" else {"channels": [3], "hidden": [], "norm": "none"}
        task = {"data": data, "model": {"kind": kind, "activation": "tanh", **sizes}, "steps": 16}
        self.train(task | {"lr": 0}, "--stop-at", "0")
        first, nn = self.weights(), torch.nn

        def make():
            if kind == "mlp":
                layers = OrderedDict(fc1=nn.Linear(SIDE * SIDE, 36), tanh=nn.Tanh(), fc2=nn.Linear(36, 10))
            else:
                layers = OrderedDict(
                    image=nn.Unflatten(1, (1, SIDE, SIDE)),
                    conv1=nn.Conv2d(1, 3, 3, padding=1),
                    tanh=nn.Tanh(),
                    pool=nn.MaxPool2d(2),
                    flat=nn.Flatten(),
                    fc1=nn.Linear(27, 10),
                )
            (model := nn.Sequential(layers)).load_state_dict(first)
            return model

        return task, make

    def loss(self, model, step):
        rows = slice(step * BATCH % ROWS, step * BATCH % ROWS + BATCH)
        return torch.nn.functional.cross_entropy(model(self.inputs[rows]), self.labels[rows])

    def assert_validated_as(self, model, column):
        wanted = torch.nn.functional.cross_entropy(model(self.inputs), self.labels).item()
        torch.testing.assert_close(float(self.rows[-1][column]), wanted, rtol=1e-4, atol=0)

    def test_each_matches_on_dense_layers_and_on_kernels(self):
        for kind in "mlp", "cnn":
            task, make = self.task(kind)
            for design, reference in CASES:
                if design["optimizer"]["kind"] == "soap":
                    continue
                with self.subTest(kind, **design["optimizer"]):
                    theirs = self.assert_all_agree(
                        task | design,
                        make,
                        lambda model, make=reference: make(model.parameters()),
                        self.loss,
                        1e-3,
                    )
                    self.assert_validated_as(theirs, "val_loss")

    def test_soap_matches_where_the_first_covariance_is_not_singular(self):
        """Elsewhere the basis is whatever rounding makes it, as in the last layer, whose rows add up to 0."""
        for kind, layer in ("mlp", "fc1"), ("cnn", "conv1"):
            task, make = self.task(kind)
            for design, reference in CASES[-2:]:
                groups = [
                    {"name": "soap", "match": [f"{layer}.*"]},
                    {"name": "rest", "match": ["*"], "optimizer": {"kind": "sgd"}},
                ]

                def both(model, make=reference, layer=layer, design=design):
                    decay = design.get("weight_decay", 0)
                    rest = [one for name, one in model.named_parameters() if not name.startswith(layer)]
                    return Together(
                        make(getattr(model, layer).parameters()), torch.optim.SGD(rest, weight_decay=decay)
                    )

                with self.subTest(kind, **design["optimizer"]):
                    self.assert_all_agree(task | design | {"groups": groups}, make, both, self.loss, 3e-3)

    def test_groups_that_are_spared_the_decay_share_their_sums(self):
        task, make = self.task("mlp")
        for design, reference in CASES:
            if design["optimizer"]["kind"] in ("prodigy", "lamb"):

                def spared(model, make=reference):
                    weights, biases = (
                        [one for one in model.parameters() if one.ndim == rank] for rank in (2, 1)
                    )
                    return make([{"params": weights}, {"params": biases, "weight_decay": 0}])

                with self.subTest(**design["optimizer"]):
                    self.assert_all_agree(
                        task | design | {"spare_norms": True}, make, spared, self.loss, 1e-3
                    )

    @unittest.skipUnless(hasattr(torch.optim, "Muon"), "torch.optim has Muon from 2.9 on")
    def test_muon_takes_a_kernel_as_the_matrix_of_its_rows(self):
        task, make = self.task("cnn")
        groups = [
            {"name": "kernel", "match": ["conv1.weight"], "optimizer": {"kind": "muon"}},
            {"name": "rest", "match": ["*"]},
        ]

        def flattened(model):
            matrix = torch.nn.Parameter(model.conv1.weight.detach().flatten(1))
            muon = torch.optim.Muon([matrix])
            muon.register_step_pre_hook(
                lambda *_: setattr(matrix, "grad", model.conv1.weight.grad.flatten(1))
            )
            return Together(muon, torch.optim.SGD(list(model.parameters())[1:]))

        self.assert_all_agree(task | {"lr": 0.02, "groups": groups}, make, flattened, self.loss, 3e-3)

    def test_ema_is_that_of_swa_utils(self):
        task, make = self.task("cnn")
        model, swa = make(), torch.optim.swa_utils
        average = swa.AveragedModel(model, multi_avg_fn=swa.get_ema_multi_avg_fn(0.8))
        self.descend(
            model,
            torch.optim.SGD(model.parameters()),
            self.loss,
            [0.3] * 16,
            after=lambda: average.update_parameters(model),
        )
        self.rows = self.train(project := task | {"lr": 0.3, "ema": 0.8})
        torch.testing.assert_close(self.averaged_weights(), dict(average.module.state_dict()))
        self.assert_validated_as(average, "val_loss_ema")
        self.assert_validated_as(model, "val_loss")
        made, exported = self.export(project), make()
        optimizer = made["make_optimizer"](exported)
        following = made["make_average"](exported, optimizer)
        self.descend(exported, optimizer, self.loss, None, made["make_scheduler"](optimizer), 16)
        torch.testing.assert_close(following.state_dict(), average.state_dict())


class Together:
    def __init__(self, *optimizers):
        self.optimizers = optimizers
        self.param_groups = [group for one in optimizers for group in one.param_groups]

    def step(self):
        for one in self.optimizers:
            one.step()


if __name__ == "__main__":
    unittest.main()
