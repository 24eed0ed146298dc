#pragma once

#include "core/curves/spacing.h"

// Closing in on the best value of one setting with a few short runs.
namespace lrlab {

struct TrialResult {
    double value = 0;
    /// Infinite for one that diverged.
    double loss = 0;
};

/// The values that do about as well as the best.
struct GoodStretch {
    /// The value of the best single trial.
    double best = 0;
    double low = 0;
    double middle = 0;
    double high = 0;
    /// Whether a clearly worse trial lies on that side.
    bool endsBelow = false;
    bool endsAbove = false;
    /// Whether the best has any trial on both sides.
    bool bracketed = false;
    /// The value of a trial that broke down, if `high` was lowered to keep clear of it.
    std::optional<double> cliff;
};

struct TrialSearch {
    static constexpr int mostTrials = 7;

    Spacing spacing = Spacing::Log;
    /// The outermost of the first four values.
    double first = 0;
    double last = 0;
    /// Whether later ones may lie outside those.
    bool mayLeave = false;
    /// Before any training. With the best loss it says how much a difference in loss matters.
    double startingLoss = 0;
    /// Good values lie at least this many times below one at which training broke down.
    double margin = 1;

    /// The values to try next, given all results so far; none when the search is over.
    Numbers next(std::vector<TrialResult> results) const;
    /// Empty when no trial brought the loss down.
    std::optional<GoodStretch> read(std::vector<TrialResult> results) const;
};

} // namespace lrlab
