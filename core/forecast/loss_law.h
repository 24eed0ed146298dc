#pragma once

#include "core/forecast/rate_bins.h"

namespace lrlab {

/// The multi-power law of Luo and others (arXiv:2503.12811), with the rate over the weights' norm in place of
/// the rate. docs/forecasts.md has its formulas and their letters.
struct LossLaw {
    /// L₀, A and α: how the loss falls with progress.
    double floor = 0;
    double height = 0;
    double fall = 0;
    /// B and q: how much the rate's noise adds.
    double noise = 0;
    double noisePower = 0;
    /// C and β: how soon that follows a change of the rate.
    double settling = 0;
    double settlingTail = 0;
    /// w₀ and r: the weights' squared norm at first, and how the rate adds to it.
    double firstNorm = 0;
    double normPower = 0;
    /// The norm is 1 throughout, as where a run hardly changes it or the loss depends on it.
    bool isNormFixed = false;
    /// g: how progress goes with the rate.
    double progressPower = 0;
    /// The rate and the count of steps that are 1.
    double rateUnit = 1;
    double stepUnit = 1;
};

/// After a bin's last step.
struct LawState {
    double loss = 0;
    double progress = 0;
    /// The share of B that is in the loss.
    double unrest = 0;
};

/// One for each bin. It costs the same for each.
std::vector<LawState> statesUnder(const LossLaw& law, const RateBins& bins);

} // namespace lrlab
