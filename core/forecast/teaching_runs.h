#pragma once

#include "core/forecast/predictor.h"

namespace lrlab {

/// Short runs on the design's task that would most narrow the band of its last loss: three that together take
/// half its steps, or two that take three eighths beside those of a `predictor`. None is above the design's
/// peak. Throws an InputError when the design is too short for that.
std::vector<PlanPtr> teachingRunsFor(const Plan& design, const Predictor* predictor);

} // namespace lrlab
