#pragma once

#include "core/configs/rate_shape.h"
#include "core/project/plan.h"

namespace lrlab {

/// Shapes of every fall through the landmarks of a group's rate. The curve's own comes first, if it has one.
std::vector<RateShape> firstGuessesAt(const Plan& plan, std::size_t group);

} // namespace lrlab
