#pragma once

#include "core/analysis/trace.h"

namespace lrlab {

/// The same picture on an axis from `lower` to `upper`, to 0.03% of its height, in fewer points: a wide,
/// smoothed pen takes its time for each. The peak stays exact. Steps must increase.
Polyline thinned(const Polyline& line, double lower, double upper, bool logarithmic);

} // namespace lrlab
