#pragma once

#include "core/results/series.h"

#include <span>

namespace lrlab {

/// An exponential moving average, debiased so that it starts at the first value.
class MovingAverage {
public:
    explicit MovingAverage(double weight) : weight_(weight) {}

    double add(double value) {
        sum_ = weight_ * sum_ + (1 - weight_) * value;
        total_ = weight_ * total_ + (1 - weight_);
        return sum_ / total_;
    }

private:
    double weight_;
    double sum_ = 0;
    double total_ = 0;
};

/// The values before the first that is not finite.
std::span<const double> finiteStart(std::span<const double> values);

/// Of at least one value.
double mean(std::span<const double> values);
double median(std::span<const double> values);

/// The median of each value's neighbours within `radius`, which removes single spikes.
Numbers runningMedian(std::span<const double> values, std::size_t radius);

/// The mean of each value's neighbours within `radius`. Unlike a moving average it does not lag.
Numbers runningMean(std::span<const double> values, std::size_t radius);

/// True when the smoothed loss ended less than 2% below where it began.
bool hasCollapsed(std::span<const double> losses);

/// Brings the losses as the plots smooth them up to date with a run that has gone on. `smoothing` is from 0
/// to 1.
void extendSmoothed(Numbers& smoothed, const Series& losses, double smoothing);

} // namespace lrlab
