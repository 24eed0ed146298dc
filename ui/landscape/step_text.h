#pragma once

#include "ui/landscape/track.h"

namespace lrlab::ui {

/// The track's update rule with one step's numbers filled in, as HTML. `anatomy` is null past its last step.
QString stepText(const Track& track, const StepAnatomy* anatomy);

} // namespace lrlab::ui
