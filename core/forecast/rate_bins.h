#pragma once

#include "core/project/plan.h"

namespace lrlab {

/// All that the law knows of a run.
struct Regime {
    Curve rate;
    Curve decay;
};

/// That of the plan's fastest group. It keeps no reference to the plan.
Regime regimeOf(const Plan& plan);

/// Steps whose rates are taken together.
struct RateBin {
    /// One past its last step. It begins where the one before ends.
    Step end = 0;
    double mean = 0;
    double last = 0;
    /// The sum of rate times decay.
    double shrinkage = 0;
};

using RateBins = std::vector<RateBin>;

/// About `count` of them however long the run is, and more where it turns. Each of `ends` ends one.
RateBins binsOf(const Regime& regime, Step count, std::vector<Step> ends = {});

} // namespace lrlab
