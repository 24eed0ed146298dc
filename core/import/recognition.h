#pragma once

#include "core/import/samples.h"

namespace lrlab::importing {

struct Recognised {
    Spec curve;
    /// The significant digits of its peak and its end. People choose round numbers, so fewer is likelier.
    int digits = 0;
    /// The samples would allow another warm-up too.
    bool hasRivals = false;
};

/// A warm-up and a usual decay over `steps` that has every one of the settled samples, to 1e-9 of the peak.
std::optional<Recognised> recogniseSchedule(const Samples& samples, Step steps);

} // namespace lrlab::importing
