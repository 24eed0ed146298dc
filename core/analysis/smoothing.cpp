#include "core/analysis/smoothing.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lrlab {
namespace {

Numbers running(std::span<const double> values, std::size_t radius,
                double (*summary)(std::span<const double>)) {
    Numbers result;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::size_t first = i - std::min(i, radius);
        result.push_back(summary(values.subspan(first, std::min(values.size(), i + radius + 1) - first)));
    }
    return result;
}

/// How many steps the average spans at `step`. It starts short, where the loss falls fast and a lag would
/// mislead, and it does not depend on the run's length, so that runs compare fairly.
double smoothingSpan(Step step, double smoothing) {
    const auto steps = static_cast<double>(step);
    return 1 + smoothing * smoothing * std::min(0.6 * steps, 30 + 0.05 * steps);
}

} // namespace

std::span<const double> finiteStart(std::span<const double> values) {
    return {values.begin(), std::ranges::find_if(values, [](double value) { return !std::isfinite(value); })};
}

double mean(std::span<const double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double median(std::span<const double> values) {
    Numbers sorted(values.begin(), values.end());
    const auto middle = sorted.begin() + std::ssize(sorted) / 2;
    std::ranges::nth_element(sorted, middle);
    return *middle;
}

Numbers runningMedian(std::span<const double> values, std::size_t radius) {
    return running(values, radius, median);
}

Numbers runningMean(std::span<const double> values, std::size_t radius) {
    return running(values, radius, mean);
}

void extendSmoothed(Numbers& smoothed, const Series& losses, double smoothing) {
    for (Step index = std::ssize(smoothed); index < losses.size(); ++index) {
        const double loss = losses.values()[index];
        const double before = index == 0 || !std::isfinite(smoothed.back()) ? loss : smoothed.back();
        // A value of a sparse log stands for all the steps since the last.
        const Step step = losses.stepAt(index);
        const auto covered = static_cast<double>(index == 0 ? 1 : step - losses.stepAt(index - 1));
        const double weight = std::min(1.0, covered / smoothingSpan(step, smoothing));
        // A script's measure may be missing at some steps.
        smoothed.push_back(std::isnan(loss) ? before : std::lerp(before, loss, weight));
    }
}

bool hasCollapsed(std::span<const double> losses) {
    if (losses.size() < 2) {
        return false;
    }
    // A run can fall or blow up within a few steps, so its start is judged from very few.
    const double start = std::ranges::min(losses.first(std::clamp<std::size_t>(losses.size() / 10, 1, 3)));
    const double end = mean(losses.last(std::clamp<std::size_t>(losses.size() / 10, 1, 50)));
    return start - end < 0.02 * std::abs(start);
}

} // namespace lrlab
