"""A matrix and a vector under the rules that exports write out, with the PyTorch export as the reference."""

import numpy as np
from torch_case import closure_of, torch

QUARTIC_START = [np.random.default_rng(0).normal(size=shape).astype("float32") for shape in ((3, 3), (3,))]
OWN_RULES = [
    ({"kind": "schedule_free_adamw", "warmup_steps": 4, "r": 1}, {}),
    ({"kind": "schedule_free_sgd", "decoupled": False}, {"lr": 0.01}),
    (
        {"kind": "prodigy", "d0": 0.01, "use_bias_correction": True},
        {"lr": {"kind": "linear", "peak": 1, "warmup": 3}},
    ),
    ({"kind": "prodigy", "d0": 0.01, "growth_rate": 1.1, "safeguard_warmup": True}, {"lr": 1, "momentum": 0}),
    ({"kind": "adafactor"}, {"momentum": 0.5}),
    ({"kind": "adafactor", "relative_step": True, "scale_parameter": False}, {}),
    ({"kind": "ademamix", "t_alpha_beta3": 9, "beta3": 0.99}, {}),
    ({"kind": "ademamix", "cautious": True, "decoupled": False}, {"lr": 0.2}),
    ({"kind": "lamb"}, {"spare_norms": True}),
    ({"kind": "lamb", "trust_clip": True, "max_grad_norm": 0, "decoupled": False, "always_adapt": True}, {}),
    ({"kind": "adamw", "cautious": True}, {"lr": 0.15}),
    ({"kind": "lion", "cautious": True, "decoupled": False}, {"lr": 0.13}),
    # Its second gradient repeats the first, and so is mostly rounding in that one's basis.
    ({"kind": "soap", "precondition_frequency": 3, "eps": 0.1}, {}),
    ({"kind": "soap", "max_precondition_dim": 2}, {"spare_norms": True}),
]


def own_rule_design(optimizer, more):
    rate = {"kind": "cosine", "peak": 0.05, "warmup": 2}
    return {"steps": 12, "lr": rate, "weight_decay": 0.1, "optimizer": optimizer} | more


def quartic(matrix, vector):
    return (matrix**4).sum() + ((matrix @ vector) ** 2).sum()


def assert_ends_as_in_pytorch(weights, export, project):
    model = torch.nn.ParameterList(torch.tensor(one) for one in QUARTIC_START)
    optimizer = export["make_optimizer"](model)
    scheduler = export["make_scheduler"](optimizer)
    for _ in range(project["steps"]):
        optimizer.step(closure_of(optimizer, lambda: quartic(*model)))
        scheduler.step()
    getattr(optimizer, "eval", lambda: None)()
    for one, wanted in zip(weights, model, strict=True):
        np.testing.assert_allclose(one, wanted.detach(), atol=1e-4)
