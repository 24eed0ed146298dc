"""What hands the torch code to fastai's Learner."""

from design import ACCUMULATE, CLIP_NORM
from fastai.callback.core import Callback
from fastai.callback.training import GradientAccumulation, GradientClip
from fastai.optimizer import OptimWrapper
from torch_groups import make_optimizer
from torch_schedule import make_scheduler


class Scheduled(Callback):
    """Gives each fit a new optimizer and takes it through the design."""

    def before_fit(self) -> None:
        optimizer = make_optimizer(self.model)
        self.scheduler = make_scheduler(optimizer)
        self.learn.opt = OptimWrapper(opt=optimizer)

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
