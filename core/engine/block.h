#pragma once

#include "core/project/plan.h"
#include "core/protocol/messages.h"

#include <chrono>
#include <cmath>

namespace lrlab {

using Clock = std::chrono::steady_clock;

inline double secondsSince(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

/// What some steps of a run gave. It ends at the first loss that is not finite.
struct Block {
    Numbers loss;
    std::map<std::string, Numbers> extras;
    std::vector<GroupSample> samples;
};

/// Sums of squares over a group, at one update.
struct GroupSums {
    double gradient = 0;
    double weights = 0;
    double update = 0;
    /// And what its optimizer multiplied the design's rate by; 0 unless it finds its own.
    double estimate = 0;
};

} // namespace lrlab
