#pragma once

#include "core/logs/rate_match.h"

namespace lrlab {

/// How a logged rate differs from its design's. The names are released; see `causeName`.
enum class RateFault : std::uint8_t { None, Pace, Delay, Scale, Restart, Other };

const char* causeName(RateFault fault);

struct Diagnosis {
    RateFault fault = RateFault::None;
    /// The pace, the delay, the factor, the step of the restart or the first that differs.
    double amount = 0;
    /// The first sample that is not the design's.
    RateMatch::Miss miss;
};

/// `epoch` is the design's, which is the likeliest to have been stepped by.
Diagnosis diagnose(const RateMatch& match, std::optional<Step> epoch);

} // namespace lrlab
