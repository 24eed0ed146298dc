#pragma once

#include "core/results/run_result.h"

namespace lrlab {

/// Between these, updates are of a size that trains a layer. docs/measurements.md says where they come from.
inline constexpr double starvedBelow = 5e-4;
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
/// gradient, and starved when half are below the band. Empty when no sample has a ratio.
std::optional<GroupHealth> healthOf(const RunResult& result, std::string_view group);

} // namespace lrlab
