#pragma once

#include "core/schema/field.h"

// How the best peak moves with the length of a run.
namespace lrlab {

struct BestAtLength {
    Step steps = 0;
    double peak = 0;
    /// The deviation of its logarithm.
    double doubt = 0;
};

/// The best peak goes as the run's length to the power −`power`.
struct LengthTrend {
    double power = 0;
    double doubt = 0;

    double factor(Step from, Step to) const;
    /// How many times higher or lower than `factor` says the peak may well be.
    double leeway(Step from, Step to) const;
};

/// What two lengths' best peaks make of the `expected` trend, each weighed by how sure it is.
LengthTrend measuredTrend(const LengthTrend& expected, const BestAtLength& shorter,
                          const BestAtLength& longer);

} // namespace lrlab
