#pragma once

#include "core/engine/optimizers/fixed_batch.h"

namespace lrlab {

/// A place on the line that is searched.
struct Trial {
    double length = 0;
    Evaluation value;
    /// Of the loss along the line.
    double slope = 0;
};

struct SearchLimits {
    /// Trials after the first.
    std::int64_t trials = 0;
    /// Lengths this close are the same.
    double resolution = 0;
};

/// Looks for a length that meets the strong Wolfe conditions, with PyTorch's constants and safeguards. When
/// its limits end it, it returns the better end of what it has bracketed.
Trial searchLine(const std::function<Trial(double length)>& attempt, const Trial& origin, double firstLength,
                 const SearchLimits& limits);

} // namespace lrlab
