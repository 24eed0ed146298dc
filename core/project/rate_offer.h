#pragma once

#include "core/project/plan.h"

namespace lrlab {

/// A rate that suits an optimizer that has just been chosen.
struct RateOffer {
    std::string optimizer;
    /// The highest peak of the groups that have it: now, and as offered.
    double current = 0;
    double offered = 0;
    /// It also makes their rates constant.
    bool flattens = false;
    /// The optimizer finds its own rate, so the offer holds beyond small networks.
    bool suitsAnyModel = false;
    /// `current` multiplied the rate that the former optimizer found, and is too high as the rate itself.
    bool wasMultiplier = false;
    /// The design with the offer taken. Those groups keep their ratios, and the others their rates.
    Project project;
};

/// Empty when no group's first optimizer changed its kind, or when the rate suits the new one already.
std::optional<RateOffer> offerRate(const Plan& before, const Plan& after);

/// A one-cycle peak to start from for one of the group's optimizers, given its task and momentum.
double typicalPeak(const Plan& plan, std::size_t group, std::size_t stage = 0);

/// How the best peak usually falls with the run's length: `lengthPower`, averaged over the weights of the
/// groups that train, with the optimizers that they have at step `from`.
double usualLengthPower(const Plan& plan, const GroupIndices& groups, Step from = 0);

/// A weight decay to start from against overfitting, for a run with that `designPeak`.
double curingDecay(const Plan& plan, double peak);

} // namespace lrlab
