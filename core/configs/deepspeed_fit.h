#pragma once

#include "core/analysis/deviation.h"
#include "core/base/json.h"

namespace lrlab {

/// A scheduler of DeepSpeed's own, which unlike torch's work under ZeRO and mixed precision.
struct DeepSpeedSchedule {
    /// The config's `scheduler`; null for a constant rate.
    Json config;
    /// The optimizer's `lr`.
    double baseRate = 0;
    /// The rate that the engine applies in an update, also past the run's end.
    ValueAtStep rate;
    std::vector<Step> corners;
    Deviation deviation;
};

/// Fits each of them to the rate's landmarks, and returns the first that is exact or else the closest.
DeepSpeedSchedule closestDeepSpeedSchedule(const Curve& rate, double scale);

} // namespace lrlab
