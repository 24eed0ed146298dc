#pragma once

#include "core/engine/objective.h"

namespace lrlab {

/// Fills the model's gradient with the mean over the step's `parts` batches, and returns the mean loss.
at::Tensor computeGradient(Objective& objective, const ModelState& state, std::int64_t parts, Pass pass);

/// Scales a gradient, or each row of a stack of them, down to a norm of at most `limit`.
void clipGradient(const at::Tensor& gradient, double limit);

} // namespace lrlab
