#pragma once

#include "core/curves/spacing.h"

// Closing in on the best value of one setting with a few runs.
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
    double bestLoss = 0;
    double low = 0;
    double middle = 0;
    double high = 0;
    /// Whether a clearly worse trial lies on that side.
    bool endsBelow = false;
    bool endsAbove = false;
    /// Whether the best has any trial on both sides.
    bool bracketed = false;
    /// Several trials over a wide range did alike.
    bool isPlateau = false;
    /// The value of a trial that broke down, if `high` was lowered to keep clear of it.
    std::optional<double> cliff;
};

struct TrialSearch {
    Spacing spacing = Spacing::Log;
    /// The outermost of the `opening` values, which are two or more.
    double first = 0;
    double last = 0;
    Step opening = 4;
    /// Later ones stay within these.
    double lowest = 0;
    double highest = std::numeric_limits<double>::infinity();
    /// How often the gaps beside the best are halved.
    int halvings = 1;
    /// Before any training. With the best loss it says how much a difference in loss matters.
    double startingLoss = 0;
    /// A loss under this is as good as none.
    double negligible = 0;
    /// A short trial's luck is as large as the differences that matter.
    bool isShort = true;
    /// Good values lie at least this many times below one at which training broke down.
    double margin = 1;

    /// At most `room` values to try next, given all results so far; none when the search is over.
    Numbers next(std::vector<TrialResult> results, Step room) const;
    /// Empty when no trial brought the loss down. The stretch takes in what lies within `noise` of the best.
    std::optional<GoodStretch> read(std::vector<TrialResult> results, double noise = 0) const;
    /// Past a rate that did clearly worse than a lower one, results are often luck. So none there counts as
    /// better than the mean of those around it. They come sorted by value.
    std::vector<TrialResult> withoutFlukes(const std::vector<TrialResult>& results) const;
    /// How far above the best a loss may lie and be about as good.
    double tolerance(double best) const;
};

} // namespace lrlab
