"""What a step costs, measured before any run."""

import statistics
import time
from collections.abc import Callable

import torch

TIMED_CALLS = 5
TIMING_SECONDS = 0.5
MOST_TIMED_WEIGHTS = 1 << 22


def usual_seconds(work: Callable[[int], object], device: torch.device) -> float:
    """The median of a few calls, each given its number. The first is a warm-up."""
    seconds: list[float] = []
    while len(seconds) < 2 or (len(seconds) <= TIMED_CALLS and sum(seconds[1:]) < TIMING_SECONDS):
        start = time.perf_counter()
        work(len(seconds))
        if device.type == "cuda":
            torch.cuda.synchronize()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[1:])


def update_seconds(weights: int, device: torch.device) -> float:
    """AdamW's, scaled up from a stand-in, since the real state might not fit where SGD's would."""
    stand_in = torch.ones(max(1, min(weights, MOST_TIMED_WEIGHTS)), device=device, requires_grad=True)
    stand_in.grad = torch.ones_like(stand_in)
    optimizer = torch.optim.AdamW([stand_in], fused=True)
    return usual_seconds(lambda _: optimizer.step(), device) * weights / len(stand_in)
