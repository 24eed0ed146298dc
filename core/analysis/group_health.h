#pragma once

#include "core/results/run_result.h"

namespace lrlab {

/// Between these, updates are of a size that trains a layer. docs/measurements.md says where they come from.
/// Weights that may be trained already, as a script's may, need far smaller ones, down to what a float rounds
/// away.
double starvedBelow(const RunResult& result);
inline constexpr double overdrivenAbove = 0.1;

enum class Health : std::uint8_t { Fine, Starved, Overdriven, Dead };

/// Empty for `Fine`.
const char* healthWord(Health health);

struct GroupHealth {
    /// The median of the samples' update-to-weight ratios.
    double ratio = 0;
    Health verdict = Health::Fine;
};

/// Overdriven when a tenth of the samples are above the band, dead when the last tenth have lost their
/// gradient, and starved when half of ten or more are below the band. Only samples at a rate above 0 count,
/// and with none it is empty. The result must have a plan.
std::optional<GroupHealth> healthOf(const RunResult& result, std::size_t group);

} // namespace lrlab
