"""Moving a schedule-free run's model between its two points."""

from typing import Any

import torch


class TwoPoints(torch.optim.Optimizer):
    """Call `eval()` before you validate or save the model, and `train()` before you go on."""

    #: Whether the model holds the average; None when that is not known, as after a checkpoint is loaded.
    at_average: bool | None = None

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self.at_average = None

    def eval(self) -> None:
        self.move_model(to_average=True)

    def train(self) -> None:
        self.move_model(to_average=False)

    def move_model(self, to_average: bool) -> None:
        for parameter, state in self.state.items() if self.at_average != to_average else ():
            if "fast" in state:
                blend = 1.0 if to_average else state["blend"]
                parameter.detach().copy_(state["fast"].lerp(state["average"], blend))
                self.at_average = to_average

    def require_training(self) -> None:
        if self.at_average:
            raise RuntimeError("the model holds the averaged weights; call optimizer.train() before training")
