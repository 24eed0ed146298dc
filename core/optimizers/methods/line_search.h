#pragma once

#include "core/optimizers/methods/method.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace lrlab {

/// A place on the line that is searched.
template <class Vector> struct LinePoint {
    double length = 0;
    Evaluation<Vector> value;
    /// Of the loss along the line.
    double slope = 0;
};

struct SearchLimits {
    /// Attempts after the first.
    std::int64_t attempts = 0;
    /// Lengths this close are the same.
    double resolution = 0;
};

/// Looks for a length that meets the strong Wolfe conditions, with PyTorch's constants and safeguards. When
/// its limits end it, it gives the better end of what it has bracketed.
template <class Vector> class LineSearch {
public:
    using Point = LinePoint<Vector>;

    LineSearch(std::function<Point(double length)> attempt, const Point& origin, const SearchLimits& limits)
        : attempt_(std::move(attempt)), origin_(origin), limits_(limits) {}

    /// Lengthens the step until a good one, or a stretch that must hold one, is found.
    Point run(double firstLength) {
        Point earlier = origin_;
        Point latest = attempt_(firstLength);
        for (; spent_ < limits_.attempts; ++spent_) {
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
    /// The lowest point, from `least` to `most`, of the cubic through two attempts; the middle when it has
    /// none.
    static double cubicMinimum(const Point& one, const Point& other, double least, double most) {
        const auto [near, far] =
            std::minmax(one, other, [](const Point& a, const Point& b) { return a.length < b.length; });
        const double width = far.length - near.length;
        const double bend = near.slope + far.slope - 3 * (far.value.loss - near.value.loss) / width;
        const double root = std::sqrt(bend * bend - near.slope * far.slope);
        const double lowest =
            far.length - width * ((far.slope + root - bend) / (far.slope - near.slope + 2 * root));
        return std::isnan(lowest) ? (least + most) / 2 : std::clamp(lowest, least, most);
    }

    /// False for a loss that is not a number, so the search backs away from it.
    bool fallsEnough(const Point& point) const {
        return point.value.loss <= origin_.value.loss + 1e-4 * point.length * origin_.slope;
    }

    bool isFlat(const Point& point) const { return std::abs(point.slope) <= -0.9 * origin_.slope; }

    Point narrow(Point best, Point other) {
        const auto order = [&] {
            if (other.value.loss < best.value.loss) {
                std::swap(best, other);
            }
        };
        order();
        while (spent_++ < limits_.attempts && std::abs(other.length - best.length) >= limits_.resolution) {
            const Point point = attempt_(nextLength(best, other));
            if (!fallsEnough(point) || point.value.loss >= best.value.loss) {
                other = point;
                order();
            } else if (isFlat(point)) {
                return point;
            } else {
                other = point.slope * (other.length - best.length) >= 0 ? best : other;
                best = point;
            }
        }
        return best;
    }

    /// The cubic's minimum. The second in a row that hugs an end is moved a tenth of the way in.
    double nextLength(const Point& one, const Point& other) {
        const auto [least, most] = std::minmax(one.length, other.length);
        const double length = cubicMinimum(one, other, least, most);
        const double margin = 0.1 * (most - least);
        const bool hugs = std::min(length - least, most - length) < margin;
        const bool moves = hugs && (hugged_ || length == least || length == most);
        hugged_ = hugs && !moves;
        return moves ? std::clamp(length, least + margin, most - margin) : length;
    }

    std::function<Point(double)> attempt_;
    const Point& origin_;
    SearchLimits limits_;
    std::int64_t spent_ = 0;
    bool hugged_ = false;
};

} // namespace lrlab
