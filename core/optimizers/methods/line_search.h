#pragma once

#include "core/optimizers/methods/method.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace lrlab {

/// A place on the line that is searched.
template <class Vector> struct LineTrial {
    double length = 0;
    Evaluation<Vector> value;
    /// Of the loss along the line.
    double slope = 0;
};

struct SearchLimits {
    /// Trials after the first.
    std::int64_t trials = 0;
    /// Lengths this close are the same.
    double resolution = 0;
};

/// Looks for a length that meets the strong Wolfe conditions, with PyTorch's constants and safeguards. When
/// its limits end it, it gives the better end of what it has bracketed.
template <class Vector> class LineSearch {
public:
    using Trial = LineTrial<Vector>;

    LineSearch(std::function<Trial(double length)> attempt, const Trial& origin, const SearchLimits& limits)
        : attempt_(std::move(attempt)), origin_(origin), limits_(limits) {}

    /// Lengthens the step until a good one, or a stretch that must hold one, is found.
    Trial run(double firstLength) {
        Trial earlier = origin_;
        Trial latest = attempt_(firstLength);
        for (; spent_ < limits_.trials; ++spent_) {
            if (!fallsEnough(latest) || (spent_ > 1 && latest.value.loss >= earlier.value.loss)) {
                return narrow(earlier, latest);
            }
            if (isFlat(latest)) {
                return latest;
            }
            if (latest.slope >= 0) {
                return narrow(earlier, latest);
            }
            const double least = latest.length + 0.01 * (latest.length - earlier.length);
            const double longer = cubicMinimum(earlier, latest, least, 10 * latest.length);
            earlier = std::exchange(latest, attempt_(longer));
        }
        return narrow(origin_, latest);
    }

private:
    /// The lowest point, from `least` to `most`, of the cubic through two trials; the middle when it has
    /// none.
    static double cubicMinimum(const Trial& one, const Trial& other, double least, double most) {
        const auto [near, far] =
            std::minmax(one, other, [](const Trial& a, const Trial& b) { return a.length < b.length; });
        const double width = far.length - near.length;
        const double bend = near.slope + far.slope - 3 * (far.value.loss - near.value.loss) / width;
        const double root = std::sqrt(bend * bend - near.slope * far.slope);
        const double lowest =
            far.length - width * ((far.slope + root - bend) / (far.slope - near.slope + 2 * root));
        return std::isnan(lowest) ? (least + most) / 2 : std::clamp(lowest, least, most);
    }

    /// False for a loss that is not a number, so the search backs away from it.
    bool fallsEnough(const Trial& trial) const {
        return trial.value.loss <= origin_.value.loss + 1e-4 * trial.length * origin_.slope;
    }

    bool isFlat(const Trial& trial) const { return std::abs(trial.slope) <= -0.9 * origin_.slope; }

    Trial narrow(Trial best, Trial other) {
        const auto order = [&] {
            if (other.value.loss < best.value.loss) {
                std::swap(best, other);
            }
        };
        order();
        while (spent_++ < limits_.trials && std::abs(other.length - best.length) >= limits_.resolution) {
            const Trial trial = attempt_(nextLength(best, other));
            if (!fallsEnough(trial) || trial.value.loss >= best.value.loss) {
                other = trial;
                order();
            } else if (isFlat(trial)) {
                return trial;
            } else {
                other = trial.slope * (other.length - best.length) >= 0 ? best : other;
                best = trial;
            }
        }
        return best;
    }

    /// The cubic's minimum. The second in a row that hugs an end is moved a tenth of the way in.
    double nextLength(const Trial& one, const Trial& other) {
        const auto [least, most] = std::minmax(one.length, other.length);
        const double length = cubicMinimum(one, other, least, most);
        const double margin = 0.1 * (most - least);
        const bool hugs = std::min(length - least, most - length) < margin;
        const bool moves = hugs && (hugged_ || length == least || length == most);
        hugged_ = hugs && !moves;
        return moves ? std::clamp(length, least + margin, most - margin) : length;
    }

    std::function<Trial(double)> attempt_;
    const Trial& origin_;
    SearchLimits limits_;
    std::int64_t spent_ = 0;
    bool hugged_ = false;
};

} // namespace lrlab
