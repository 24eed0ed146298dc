#pragma once

#include "core/analysis/deviation.h"
#include "core/base/json.h"
#include "core/optimizers/optimizer_kind.h"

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

/// Whether a config can name the optimizer. DeepSpeed's Muon and LAMB are other rules than lrlab's, and its
/// engine has no closure to give.
inline bool deepSpeedHas(const Spec& optimizer) {
    const OptimizerKind& kind = optimizerKind(optimizer);
    return reachOf(optimizer) == Reach::EachWeight &&
           (kind.traits.torchClass.starts_with("torch.") || kind.name == "lion");
}

} // namespace lrlab
