#include "core/analysis/suggestion.h"

#include "core/analysis/smoothing.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

/// A whole run tolerates less than the few steps that a sweep spends at each rate.
constexpr double marginBelowValley = 1.5;

/// The deviation of single losses about their trend, from the median jump between neighbours.
double noiseOf(std::span<const double> losses) {
    Numbers jumps;
    for (std::size_t i = 1; i < losses.size(); ++i) {
        jumps.push_back(std::abs(losses[i] - losses[i - 1]));
    }
    constexpr double medianJumpOfUnitNoise = 0.9539;
    return median(jumps) / medianJumpOfUnitNoise;
}

/// What a suggestion is read from.
struct Valley {
    Numbers trend;
    std::size_t lowest = 0;
    double plateau = 0;
    double noise = 0;

    /// Needs `fewestSweepPoints` finite losses.
    explicit Valley(const Numbers& losses) : trend(sweepTrend(losses)) {
        lowest = static_cast<std::size_t>(std::ranges::min_element(trend) - trend.begin());
        plateau = median(std::span(losses).first(std::max<std::size_t>(5, trend.size() / 10)));
        noise = noiseOf(std::span(losses).first(std::max<std::size_t>(lowest, fewestSweepPoints)));
    }

    double depth() const { return plateau - trend[lowest]; }
    /// The plateau and the trend each average a share of the points, so more points can show a shallower
    /// fall.
    bool isReal() const {
        const double uncertainty = noise * std::sqrt(35.0 / static_cast<double>(trend.size()));
        return depth() > 4.5 * uncertainty && depth() > 1e-6 * std::abs(plateau);
    }
    double riseAfter() const { return std::ranges::max(std::span(trend).subspan(lowest)) - trend[lowest]; }
};

} // namespace

Numbers sweepTrend(const Numbers& losses) {
    const std::span<const double> finite = finiteStart(losses);
    return runningMean(runningMedian(finite, 2), std::max<std::size_t>(1, finite.size() / 40));
}

Suggestion suggestPeak(const Sweep& sweep) {
    const std::size_t finite = finiteStart(sweep.losses).size();
    const bool diverged = finite < sweep.losses.size();
    if (finite < fewestSweepPoints) {
        return {.reason = diverged
                              ? cat("The loss was no longer finite after ",
                                    counted(static_cast<Step>(finite), "step"), ". Start from a lower rate.")
                              : cat("The sweep has ", counted(static_cast<Step>(finite), "point"),
                                    " and a suggestion needs ", fewestSweepPoints, ".")};
    }
    const Valley valley(sweep.losses);
    const bool blownUp = hasBlownUp(sweep.losses);
    if (!valley.isReal()) {
        return {.reason =
                    cat("The loss never falls by more than its noise. Try more steps, a larger batch or ",
                        blownUp ? "lower" : "other", " rates."),
                .wantsHigherRates = !blownUp};
    }
    if (!blownUp && valley.riseAfter() < std::max(2 * valley.noise, 0.2 * valley.depth())) {
        return {.reason = cat("The loss has not turned up by ", brief(sweep.rates.back(), 2),
                              ", so the limit is not in sight. Sweep to a higher rate."),
                .wantsHigherRates = true};
    }
    // The middle between the valley's outermost walls moves far less from seed to seed than its lowest point.
    const double level = valley.trend[valley.lowest] + 0.2 * valley.depth();
    const auto onFloor = [&](double loss) { return loss < level; };
    const auto first = std::ranges::find_if(valley.trend, onFloor) - valley.trend.begin();
    const auto last =
        valley.trend.rend() - std::ranges::find_if(valley.trend.rbegin(), valley.trend.rend(), onFloor) - 1;
    const double middle = std::sqrt(sweep.rates[first]) * std::sqrt(sweep.rates[last]);
    const double peak = roundToDigits(std::max(middle / marginBelowValley, sweep.rates.front()), 2);
    return {peak,
            roundToDigits(peak / 2, 2),
            roundToDigits(peak * 1.5, 2),
            cat("The loss is low from ", brief(sweep.rates[first], 2), " to ", brief(sweep.rates[last], 2),
                ", and a whole run does best a little below the middle of that valley."),
            false,
            sweep.rates[first],
            sweep.rates[last],
            level};
}

bool hasBlownUp(const Numbers& losses) {
    if (finiteStart(losses).size() < losses.size()) {
        return true;
    }
    if (losses.size() < fewestSweepPoints) {
        return false;
    }
    const Valley valley(losses);
    return median(std::span(losses).last(5)) > valley.plateau + std::max(valley.depth(), 20 * valley.noise);
}

} // namespace lrlab
