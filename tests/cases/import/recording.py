"""What the recording scripts share."""

import json
from contextlib import contextmanager
from pathlib import Path

from torch.optim.optimizer import register_optimizer_step_pre_hook


@contextmanager
def applied_values():
    """Gathers each channel of the first parameter group, just before every update."""
    values = {}

    def note(optimizer, *_):
        group = optimizer.param_groups[0]
        momentum, beta2 = group.get("betas", (group.get("momentum"), group.get("alpha")))
        now = {"lr": group["lr"], "momentum": momentum, "beta2": beta2, "weight_decay": group["weight_decay"]}
        for channel, value in now.items():
            if value is not None:
                values.setdefault(channel, []).append(value)

    with register_optimizer_step_pre_hook(note):
        yield values
    values.update(
        {channel: run[0] for channel, run in values.items() if channel != "lr" and len(set(run)) == 1}
    )


def write_cases(file, source, cases):
    lines = ",\n".join(json.dumps({"source": source} | case) for case in cases)
    Path(file).write_text(f"[\n{lines}\n]\n")
