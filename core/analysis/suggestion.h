#pragma once

#include "core/analysis/sweep.h"

namespace lrlab {

inline constexpr int fewestSweepPoints = 20;

struct Suggestion {
    /// Empty when the evidence supports no answer.
    std::optional<double> peak;
    /// The range of good peaks, which holds `peak`.
    double low = 0;
    double high = 0;
    /// Why this peak, or why none.
    std::string reason;
    /// Sweeping on to higher rates could give an answer.
    bool wantsHigherRates = false;
    /// Trials found worse results on both sides of it.
    bool confirmed = false;
    /// Where a loss that never fell blew up.
    std::optional<double> limit;
};

/// Reads a peak for a schedule from the curve's valley, whatever the loss's scale and offset.
Suggestion suggestPeak(const Sweep& sweep);

inline constexpr double usualStopFactor = 2;

/// True once the loss is not finite, or has climbed from its lowest `factor` times as far as it had fallen.
/// Unlike a multiple of the lowest loss, that holds for losses of any sign.
bool hasBlownUp(const Sweep& sweep, double factor = usualStopFactor);

} // namespace lrlab
