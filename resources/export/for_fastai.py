"""What hands the torch code to fastai's Learner."""

import torch
from design import ACCUMULATE, CLIP_NORM
from fastai.callback.core import Callback
from fastai.callback.training import GradientAccumulation, GradientClip
from fastai.optimizer import OptimWrapper
from for_torch import make_optimizer, make_scheduler


def make_wrapper(model: torch.nn.Module) -> OptimWrapper:
    """Make this `learn.opt` before `learn.load`, and a fit with `start_epoch` goes on from its state."""
    return OptimWrapper(opt=make_optimizer(model))


class Scheduled(Callback):
    """Gives each fit a new optimizer and takes it through the design, from the fit's `start_epoch`."""

    def __init__(self, total_steps: int | None = None) -> None:
        super().__init__()
        self.total_steps = total_steps

    def before_fit(self) -> None:
        self.earlier, self.learn.opt = self.learn.opt, make_wrapper(self.model)
        self.scheduler = make_scheduler(self.learn.opt.opt, self.total_steps)

    def before_train(self) -> None:
        if self.earlier is not None and self.epoch > 0:
            if hasattr(getattr(self.earlier, "opt", None), "design_hooks"):
                self.learn.opt.load_state_dict(self.earlier.state_dict())
            # section resumed
            self.scheduler.load_state_dict({"last_epoch": self.epoch})
            # end
        self.earlier = None

    # if two_points
    def before_batch(self) -> None:
        """A schedule-free run is validated and saved at its average."""
        self.learn.opt.opt.move_model(not self.training)

    def after_fit(self) -> None:
        self.learn.opt.opt.eval()

    # end
    # unless per_epoch
    def after_step(self) -> None:
        self.scheduler.step()

    # end
    # if per_epoch
    def after_train(self) -> None:
        self.scheduler.step()

    # end


# section callbacks
def make_callbacks(batch_size: int) -> list[Callback]:
    return [Scheduled(), GradientAccumulation(ACCUMULATE * batch_size), GradientClip(CLIP_NORM)]


# end
