#pragma once

#include "core/schema/field.h"

namespace lrlab {

/// The loss at each of a rising series of rates. Losses need not be finite.
struct Sweep {
    Numbers rates;
    Numbers losses;
};

inline constexpr int fewestSweepPoints = 20;

struct Suggestion {
    /// Empty when the curve supports no answer.
    std::optional<double> peak;
    /// A rough range of other peaks worth trying.
    double low = 0;
    double high = 0;
    /// Why this peak, or why none.
    std::string reason;
    /// Sweeping on to higher rates could give an answer.
    bool wantsHigherRates = false;
    /// The outermost rates at which the trend is below `valleyLevel`.
    double valleyStart = 0;
    double valleyEnd = 0;
    double valleyLevel = 0;
};

/// The finite losses without spikes or noise, and without lag.
Numbers sweepTrend(const Numbers& losses);

/// Reads a peak for a schedule from the curve's valley, whatever the loss's scale and offset.
Suggestion suggestPeak(const Sweep& sweep);

/// True when the loss is so far above its best that higher rates can show nothing more.
bool hasBlownUp(const Numbers& losses);

} // namespace lrlab
