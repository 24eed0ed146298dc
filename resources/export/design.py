"""The numbers and curves of a design, which the exporter writes and the other templates use."""

from collections.abc import Callable
from typing import Any

# if curve_type
Curve = Callable[[int, int], float]

# end
# section constants
DESIGN_STEPS = DESIGN_EPOCHS = EPOCH_STEPS = ACCUMULATE = 1
CLIP_NORM = PEAK = 1.0
# end


# if stretch
def stretch(steps: int, total: int) -> int:
    """A length in the design's steps, for a run of `total` steps."""
    return steps * total // DESIGN_STEPS


# end
# section curves
lr_at: Curve
GROUPS: list[dict[str, Any]] = []
# end
