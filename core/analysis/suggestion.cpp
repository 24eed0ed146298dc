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
    Numbers rates;
    Numbers trend;
    std::size_t lowest = 0;
    double plateau = 0;
    double noise = 0;
    /// Where the loss is at the end.
    double last = 0;

    /// Needs `fewestSweepPoints` readable points.
    explicit Valley(const Sweep& points) : rates(points.rates), trend(sweepTrend(points).losses) {
        const std::span losses(points.losses);
        lowest = static_cast<std::size_t>(std::ranges::min_element(trend) - trend.begin());
        plateau = median(losses.first(std::max<std::size_t>(5, trend.size() / 10)));
        noise = noiseOf(losses.first(std::max<std::size_t>(lowest, fewestSweepPoints)));
        last = median(losses.last(5));
    }

    double depth() const { return plateau - trend[lowest]; }
    /// The plateau and the trend each average a share of the points, so more points can show a shallower
    /// fall.
    bool isReal() const {
        const double uncertainty = noise * std::sqrt(35.0 / static_cast<double>(trend.size()));
        return depth() > 4.5 * uncertainty && depth() > 1e-6 * std::abs(plateau);
    }
    double riseAfter() const { return std::ranges::max(std::span(trend).subspan(lowest)) - trend[lowest]; }
    bool hasClimbed(double factor) const {
        return last > trend[lowest] + factor * std::max(depth(), 10 * noise);
    }
    /// The last rate at which the loss is still about as low as at the start.
    double limit() const {
        const auto calm = std::find_if(trend.rbegin(), trend.rend(),
                                       [&](double loss) { return loss <= plateau + 3 * noise; });
        return rates[std::max<std::ptrdiff_t>(0, trend.rend() - calm - 1)];
    }
};

bool endsBadly(const Sweep& sweep) { return !sweep.losses.empty() && !std::isfinite(sweep.losses.back()); }

Suggestion fromValley(const Valley& valley) {
    // The middle between the valley's outermost walls moves far less from seed to seed than its lowest point.
    const double level = valley.trend[valley.lowest] + 0.2 * valley.depth();
    const auto onFloor = [&](double loss) { return loss <= level; };
    const auto& trend = valley.trend;
    const double first = valley.rates[std::ranges::find_if(trend, onFloor) - trend.begin()];
    const double last = valley.rates[trend.rend() - std::find_if(trend.rbegin(), trend.rend(), onFloor) - 1];
    const double middle = std::min(std::sqrt(first) * std::sqrt(last), valley.rates[valley.lowest]);
    const double peak = roundToDigits(std::max(middle / marginBelowValley, valley.rates.front()), 2);
    return {peak, roundToDigits(peak / 2, 2), roundToDigits(peak * 1.5, 2),
            cat("The loss is low from ", brief(first, 2), " to ", brief(last, 2),
                ", and a whole run usually does best a little below the middle of that valley.")};
}

} // namespace

Suggestion suggestPeak(const Sweep& sweep) {
    const Sweep points = readablePoints(sweep);
    if (const Step count = std::ssize(points.losses); count < fewestSweepPoints) {
        return {.reason = endsBadly(sweep) ? cat("The loss was finite at only ", counted(count, "point"),
                                                 ". Start from a lower rate.")
                                           : cat("The sweep has ", counted(count, "point"),
                                                 " and a suggestion needs ", fewestSweepPoints, ".")};
    }
    const Valley valley(points);
    const bool blownUp = endsBadly(sweep) || valley.hasClimbed(usualStopFactor);
    if (!valley.isReal()) {
        return {.reason = cat("The loss never falls by more than its noise",
                              blownUp ? ", and it blows up past " + brief(valley.limit(), 2) : "",
                              ". Try more steps, a larger batch or ", blownUp ? "lower" : "other", " rates."),
                .wantsHigherRates = !blownUp,
                .limit = blownUp ? std::optional(valley.limit()) : std::nullopt};
    }
    if (!blownUp && valley.riseAfter() < std::max(2 * valley.noise, 0.2 * valley.depth())) {
        return {.reason = cat("The loss has not turned up by ", brief(sweep.rates.back(), 2),
                              ", so the limit is not in sight. Sweep to a higher rate."),
                .wantsHigherRates = true};
    }
    return fromValley(valley);
}

bool hasBlownUp(const Sweep& sweep, double factor) {
    const Sweep points = readablePoints(sweep);
    return endsBadly(sweep) ||
           (points.losses.size() >= fewestSweepPoints && Valley(points).hasClimbed(factor));
}

} // namespace lrlab
