#include "core/analysis/length_trend.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

double logOfRatio(Step from, Step to) {
    return std::log(static_cast<double>(to) / static_cast<double>(from));
}

} // namespace

double LengthTrend::factor(Step from, Step to) const { return std::exp(-power * logOfRatio(from, to)); }

double LengthTrend::leeway(Step from, Step to) const {
    return std::exp(doubt * std::abs(logOfRatio(from, to)));
}

LengthTrend measuredTrend(const LengthTrend& expected, const BestAtLength& shorter,
                          const BestAtLength& longer) {
    const double span = logOfRatio(shorter.steps, longer.steps);
    // At 1 the rates' sum stays the same, which is as far as overfitting pushes it.
    const double seen = std::clamp(std::log(shorter.peak / longer.peak) / span, -0.5, 1.2);
    const double ofSeen = std::pow(span / std::hypot(shorter.doubt, longer.doubt), 2);
    const double ofExpected = std::pow(expected.doubt, -2);
    // A trend bends, so what lies beyond the measured lengths is never sure.
    constexpr double leastDoubt = 0.15;
    return {(ofSeen * seen + ofExpected * expected.power) / (ofSeen + ofExpected),
            std::max(leastDoubt, 1 / std::sqrt(ofSeen + ofExpected))};
}

} // namespace lrlab
