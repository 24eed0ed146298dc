"""The average of a model's weights that a design's `ema` asks for."""

import torch


def average_weights(
    model: torch.nn.Module, optimizer: torch.optim.Optimizer, decay: float
) -> torch.nn.Module:
    """A copy of the model that follows each of the optimizer's steps. Save it with your checkpoints."""
    rule = torch.optim.swa_utils.get_ema_multi_avg_fn(decay)  # type: ignore[no-untyped-call]
    average = torch.optim.swa_utils.AveragedModel(model, multi_avg_fn=rule)
    optimizer.register_step_post_hook(lambda *_: average.update_parameters(model))
    return average
