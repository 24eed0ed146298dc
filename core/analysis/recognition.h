#pragma once

#include "core/analysis/samples.h"

namespace lrlab {

struct Recognised {
    Spec curve;
    /// The significant digits of its peak and its end. People choose round numbers, so fewer is likelier.
    int digits = 0;
    /// The samples would allow another warm-up too.
    bool hasRivals = false;
    /// How many steps the last sample lags behind the curve.
    Step delay = 0;
    /// It has begun to fall, and so shows the rest.
    bool decays = false;
};

/// A warm-up and a usual decay over `steps` that has every one of the settled samples, to that share of the
/// peak. With `maySkip` the samples may fall ever further behind it, as when fp16's scaler skips updates.
std::optional<Recognised> recogniseSchedule(const CurveSamples& samples, Step steps, double tolerance = 1e-9,
                                            bool maySkip = false);

} // namespace lrlab
