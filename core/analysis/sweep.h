#pragma once

#include "core/schema/field.h"

namespace lrlab {

/// The loss at each of a rising series of rates, or of whatever else was swept. Losses need not be finite.
struct Sweep {
    Numbers rates;
    Numbers losses;
};

/// The points with a finite loss. Thousands of them become fewer, each the median of its neighbours.
Sweep readablePoints(const Sweep& sweep);

/// Its readable points without spikes or noise, and without lag. Each is averaged with the share `width` of
/// the points around it.
Sweep sweepTrend(const Sweep& sweep, double width = 0.05);

/// Of sweeps over the same rates, point by point. `rank` is 0 for the lowest loss, 0.5 for the median and 1
/// for the highest. A sweep that has ended counts as higher than all that go on.
Sweep rankedSweep(const std::vector<Sweep>& sweeps, double rank);

} // namespace lrlab
