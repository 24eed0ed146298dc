"""The designs that every export target is held to."""

RUN = {"steps": 24, "steps_per_epoch": 4}
ADAMW = {"optimizer": {"kind": "adamw"}, "weight_decay": 0.1, "beta2": 0.95}
WARMUP_COSINE = {"kind": "cosine", "peak": 0.1, "warmup": 4}
ONE_CYCLE = {"kind": "one_cycle", "peak": 0.1}
POINTS = [
    {"at": 2, "value": 0.001, "shape": "log"},
    {"at": "25%", "value": 0.1, "shape": "hold"},
    {"at": 9, "value": 0.1, "shape": "cosine"},
    {"at": "4ep", "value": 0.02},
    {"at": 20, "value": 0.03},
]

# Every kind that a rate can have, and the variants that targets treat in different ways.
RATES = {
    "constant": {"kind": "constant", "value": 2e-5},
    "one_cycle": ONE_CYCLE,
    "one_cycle with a long fall": {**ONE_CYCLE, "phase_ratio": 0.2, "fall_ratio": 0.65},
    "one_cycle stairs": {**ONE_CYCLE, "every": 2},
    "torch_one_cycle": {"kind": "torch_one_cycle", "peak": 0.1, "pct_start": 0.25},
    "torch_one_cycle between steps": {
        "kind": "torch_one_cycle",
        "peak": 0.1,
        "anneal": "linear",
        "three_phase": True,
    },
    "range": {"kind": "range", "start": 1e-4, "end": 0.1},
    "list": {"kind": "list", "values": [0.01, 0, 0.09, 0.04], "every": 5},
    "points": {"kind": "points", "points": POINTS},
    "formula": {"kind": "formula", "expr": "t < 3 ? 0.01 : min(1, 4 / t) * 0.9^(t / T)", "scale": 0.1},
    "exponential": {"kind": "exponential", "start": 0.1, "gamma": 0.9},
    "step": {"kind": "step", "start": 0.1, "milestones": [7, "50%"]},
    "linear": {"kind": "linear", "peak": 0.1, "warmup": 4},
    "linear to a floor": {"kind": "linear", "peak": 0.1, "end": 0.01},
    "cosine": WARMUP_COSINE,
    "cosine to a floor": {"kind": "cosine", "peak": 0.1, "end": 0.01},
    "cosine stairs": {**WARMUP_COSINE, "every": 3},
    "polynomial": {"kind": "polynomial", "peak": 0.1, "warmup": 3, "end": 1e-3, "power": 2},
    "inverse_sqrt": {"kind": "inverse_sqrt", "peak": 0.1, "warmup": 4},
    "wsd": {"kind": "wsd", "peak": 0.1, "warmup": 4, "decay": 6, "shape": "sqrt"},
    "wsd to a floor": {"kind": "wsd", "peak": 0.1, "warmup": 4, "decay": "25%", "end": 0.01},
    "ramped": {
        "kind": "ramped",
        "peak": 0.1,
        "warmup": 4,
        "start": 0.02,
        "decay": "100%",
        "ramp": "to_fall",
        "fall_every": 3,
    },
    "ramped ahead": {
        "kind": "ramped",
        "peak": 0.1,
        "warmup": 3,
        "ramp": "ahead",
        "shape": "halving",
        "cycles": 2,
        "tail": 2,
    },
    "halving": {"kind": "cyclic", "low": 0, "high": 0.1, "up": "1ep", "mode": "triangular2"},
    "restarts": {"kind": "restarts", "peak": 0.1, "period": 4, "mult": 2, "end": 1e-3},
    "cyclic": {
        "kind": "cyclic",
        "low": 0.01,
        "high": 0.1,
        "up": 3,
        "down": 5,
        "mode": "exp_range",
        "gamma": 0.95,
    },
    "with a past": {
        "kind": "inverse_sqrt",
        "peak": 0.02,
        "warmup": 4,
        "every": 2,
        "past": [
            {"until": 9, "steps": 42, "curve": {**WARMUP_COSINE, "warmup": "10%"}},
            {"until": 13, "steps": 24, "curve": 0.05},
        ],
    },
}

# Those that the schedules of optax and Keras give.
IN_PHASES = RATES.keys() - {"torch_one_cycle between steps", "list", "formula", "inverse_sqrt", "wsd"}
IN_PHASES -= {"ramped", "ramped ahead", "restarts", "cyclic", "halving", "with a past"}

HOSTILE_NAMES = [
    '"""\n# end\nraise SystemExit("\\") {x} $TABLE é\x01\x7f',
    "=1+1, {{$NO_SUCH_VARIABLE:}} {{_base_.x}}\r\u2028\x85 😀 '\\ud83d: #",
]

GROUPED = {
    "optimizer": {"kind": "adamw"},
    "lr": ONE_CYCLE,
    "momentum": {"kind": "mirror"},
    "beta2": {"kind": "range", "start": 0.9, "end": 0.99, "scale": "linear"},
    "weight_decay": {"kind": "linear", "peak": 0.2},
    "groups": [
        {"name": HOSTILE_NAMES[0], "match": ["fc1.*"], "lr_scale": 0.1, "frozen": 8},
        {"name": HOSTILE_NAMES[1], "match": ["*"], "lr": WARMUP_COSINE, "optimizer": {"kind": "sgd"}},
    ],
}

# Trained both by lrlab's engine and by the target, which must then walk the same path.
VALLEY = {"model": {"kind": "surface", "start": [-1, 1.5]}, "steps": 24, "lr": {**ONE_CYCLE, "peak": 1e-3}}
