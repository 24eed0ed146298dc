#pragma once

#include "core/base/vector2.h"
#include "core/formula/expression.h"

namespace lrlab {

/// A function's value at a point of the plane, with its first and second derivatives there.
struct Jet {
    double value = 0;
    Vector2 gradient;
    double xx = 0;
    double xy = 0;
    double yy = 0;

    Vector2 hessianTimes(Vector2 move) const {
        return {xx * move.x + xy * move.y, xy * move.x + yy * move.y};
    }
    /// The Hessian's top eigenvalue.
    double sharpness() const { return (xx + yy) / 2 + std::hypot((xx - yy) / 2, xy); }
};

/// By the first two variables, exactly. Comparisons and roundings count as flat, and `abs` at 0 too.
Jet differentiate(const Expression& expression, std::span<const double> variables);

} // namespace lrlab
