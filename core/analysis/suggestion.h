#pragma once

#include "core/analysis/sweep.h"

namespace lrlab {

inline constexpr int fewestSweepPoints = 20;

/// A design that overfits less: another length or decay, with the peak for it.
struct Remedy {
    Step steps = 0;
    double peak = 0;
    /// Empty for the design's own.
    std::optional<double> decay;
    double loss = 0;
};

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
    /// Trials of the run's own length did worse on both sides of it, or mapped a plateau.
    bool confirmed = false;
    /// The budget with which they could; 0 when that is done or beside the point.
    Step stepsToConfirm = 0;
    /// Many values do alike, from `low` to `high`.
    bool isPlateau = false;
    bool overfits = false;
    /// The best first.
    std::vector<Remedy> remedies;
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
