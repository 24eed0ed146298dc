#pragma once

#include "core/engine/dataset.h"
#include "core/protocol/messages.h"

namespace lrlab {

/// What the first `rows` of the validation rows add up to. A validation is taken a piece at a time, so that
/// requests are answered within it.
struct ScoreSums {
    std::int64_t rows = 0;
    /// Of every class, byte or number that was predicted.
    double loss = 0;
    double correct = 0;
    /// For each number that is predicted, the squares and the sizes of its errors.
    Numbers squares;
    Numbers sizes;
};

/// From the sums over all rows. The event's run and step are left to the caller.
event::Validation scoresOf(const ScoreSums& sums, const Dataset& data);

/// Adds the scores of the run's `ema` as extras.
void addAveraged(event::Validation& scores, const event::Validation& ofAverage);

} // namespace lrlab
