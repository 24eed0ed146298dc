#pragma once

#include "core/engine/objective.h"

namespace lrlab {

/// Fills the model's gradient with the mean over the step's `parts` batches, and returns the mean loss.
at::Tensor computeGradient(Objective& objective, const ModelState& state, Step step, std::int64_t parts,
                           Pass pass);

/// Scales the gradient down to a norm of at most `limit`.
void clipGradient(const ModelState& state, double limit);

} // namespace lrlab
