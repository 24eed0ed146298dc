#pragma once

#include "core/optimizers/rule.h"

namespace lrlab {

/// Whether the optimizer updates a parameter of that shape as a whole, and not weight by weight.
bool takesAsMatrix(const Spec& optimizer, const Shape& shape);

/// The state that it keeps for such a parameter; none for a second-order method, which keeps its own.
Slots slotsFor(const Spec& optimizer, const Shape& shape);
/// How many numbers that is, with the sum that `average` keeps.
double stateValues(const Spec& optimizer, const Shape& shape);

/// Whether it is validated and saved at other weights than it takes gradients at.
bool hasOwnResult(const Spec& optimizer);

} // namespace lrlab
