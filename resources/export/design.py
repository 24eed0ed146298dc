"""The numbers and curves of a design, which the exporter writes and the other templates use."""

from typing import Any

from lrlab.standalone.curves import Length

# section design
DESIGN_STEPS = DESIGN_EPOCHS = EPOCH_STEPS = ACCUMULATE = 1
CLIP_NORM = EMA_DECAY = 1.0
LENGTH = Length(DESIGN_STEPS, DESIGN_STEPS)
GROUPS: list[dict[str, Any]] = []
# end
