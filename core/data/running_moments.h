#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace lrlab {

/// A mean and a deviation, summed around the first value so that large values keep their spread.
class RunningMoments {
public:
    void add(double value) {
        origin_ = count_++ == 0 ? value : origin_;
        sum_ += value - origin_;
        squares_ += (value - origin_) * (value - origin_);
    }

    std::int64_t count() const { return count_; }
    double mean() const { return count_ > 0 ? origin_ + sum_ / static_cast<double>(count_) : 0; }
    double deviation() const {
        const auto count = static_cast<double>(std::max<std::int64_t>(count_, 1));
        return std::sqrt(std::max(0.0, squares_ / count - (sum_ / count) * (sum_ / count)));
    }

private:
    std::int64_t count_ = 0;
    double origin_ = 0;
    double sum_ = 0;
    double squares_ = 0;
};

} // namespace lrlab
