#pragma once

#include "core/analysis/seed_spread.h"
#include "core/experiments/run.h"

// What a design's runs under several seeds add up to.
namespace lrlab {

struct SeedResults {
    /// Of the runs that have a `RunRecord::score`.
    Spread loss;
    Spread accuracy;
    Step diverged = 0;
};

/// One batch's loss says little, so this is the mean over the last twentieth. Empty without a score.
std::optional<double> lateTrainingLoss(const Run& run);

SeedResults resultsOf(const std::vector<RunPtr>& seeds);

/// To the digits that tell good runs apart.
std::string lossText(double loss);
/// Such as `0.412 ± 0.006`, or the mean alone of one value.
std::string spreadText(const Spread& spread);

/// A sentence on whether the two designs' losses differ by more than their seeds do.
std::string verdictOn(const std::string& firstName, const SeedResults& first, const std::string& secondName,
                      const SeedResults& second);

} // namespace lrlab
