#pragma once

#include "core/analysis/seed_spread.h"
#include "core/results/run_result.h"

// What a design's runs under several seeds add up to.
namespace lrlab {

struct SeedResults {
    /// Of the runs that have a `RunResult::score`.
    Spread loss;
    Spread accuracy;
    Step diverged = 0;
};

/// It finished, but its loss hardly fell.
bool collapsed(const RunResult& result);

/// False for a surface, whose loss is exact even when its gradient is noisy.
bool hasNoisyLoss(const RunResult& result);

/// One batch's loss says little, so this is the mean over the last twentieth. Empty without a score.
std::optional<double> lateTrainingLoss(const RunResult& result);

SeedResults resultsOf(const std::vector<ResultPtr>& seeds);

/// Of the seeds for which the measure is a number.
Spread spreadOverSeeds(const std::vector<ResultPtr>& seeds,
                       const std::function<std::optional<double>(const RunResult&)>& measure);

/// To the digits that tell good runs apart.
std::string lossText(double loss);
/// A difference of losses, written out as they are so that the two can be read against each other. A small
/// one has that many digits.
std::string gapText(double gap, int digits);
/// Such as `0.412 ± 0.006`, or the mean alone of one value.
std::string spreadText(const Spread& spread);

/// A sentence on whether the two designs' losses differ by more than their seeds do.
std::string verdictOn(const std::string& firstName, const SeedResults& first, const std::string& secondName,
                      const SeedResults& second);

} // namespace lrlab
