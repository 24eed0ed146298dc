#include "core/analysis/fastai_rules.h"

#include "core/analysis/smoothing.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

/// The smoothed curve without its first tenth and last five points.
Sweep trimmed(const Sweep& sweep) {
    const std::span<const double> losses = finiteStart(sweep.losses);
    MovingAverage average(0.98);
    Sweep kept;
    for (std::size_t i = 0; i + 5 < losses.size(); ++i) {
        const double smoothed = average.add(losses[i]);
        if (i >= losses.size() / 10) {
            kept.rates.push_back(sweep.rates[i]);
            kept.losses.push_back(smoothed);
        }
    }
    return kept;
}

template <class List> std::size_t indexOfLowest(const List& values) {
    return static_cast<std::size_t>(std::ranges::min_element(values) - values.begin());
}

/// Where the loss falls fastest against the logarithm of the rate.
double steep(const Sweep& curve) {
    Numbers slopes;
    for (std::size_t i = 1; i < curve.rates.size(); ++i) {
        // A file's rates may be rounded until neighbours are equal.
        const double run = std::log(curve.rates[i] / curve.rates[i - 1]);
        slopes.push_back(run > 0 ? (curve.losses[i] - curve.losses[i - 1]) / run
                                 : std::numeric_limits<double>::infinity());
    }
    return curve.rates[indexOfLowest(slopes)];
}

/// Half way along the longest falling subsequence, taken as if its points were adjacent.
std::optional<double> valley(const Sweep& curve) {
    std::vector<std::ptrdiff_t> lengths;
    // For each length, the highest loss at which a falling subsequence of that length has ended.
    Numbers ends;
    for (const double loss : curve.losses) {
        const std::ptrdiff_t before = std::ranges::lower_bound(ends, loss, std::greater()) - ends.begin();
        ends.resize(std::max<std::size_t>(ends.size(), before + 1));
        ends[before] = loss;
        lengths.push_back(before + 1);
    }
    const auto longest = std::ranges::max_element(lengths);
    const std::ptrdiff_t index = (longest - lengths.begin()) - *longest + *longest / 3 + *longest / 6;
    return index < 0 ? std::nullopt : std::optional(curve.rates[static_cast<std::size_t>(index)]);
}

/// The left end of a window that slides down from the top until the slopes at its two ends agree.
std::optional<double> slide(const Sweep& curve) {
    constexpr std::size_t width = 15;
    constexpr double agreement = 0.005;
    const std::size_t count = curve.losses.size();
    if (count <= width) {
        return std::nullopt;
    }
    const auto slope = [&](std::size_t i) {
        const std::size_t before = i == 0 ? 0 : i - 1;
        const std::size_t after = std::min(i + 1, count - 1);
        return (curve.losses[after] - curve.losses[before]) / static_cast<double>(after - before);
    };
    std::size_t answer = count - 1 - width;
    for (std::size_t right = count - 1;
         right >= width && std::abs(slope(right) - slope(right - width)) > agreement; --right) {
        answer = right - width;
    }
    return curve.rates[answer];
}

} // namespace

FastaiRules fastaiRules(const Sweep& sweep) {
    const Sweep curve = trimmed(sweep);
    if (curve.rates.size() < 2) {
        return {};
    }
    return {curve.rates[indexOfLowest(curve.losses)] / 10, steep(curve), valley(curve), slide(curve)};
}

} // namespace lrlab
