#pragma once

#include <cmath>
#include <cstddef>

namespace lrlab {

/// A place or a move in the plane. Its methods are named as a tensor's, so that one optimizer serves both.
struct Vector2 {
    double x = 0;
    double y = 0;

    bool operator==(const Vector2&) const = default;
    double& operator[](std::size_t axis) { return axis == 0 ? x : y; }
    double operator[](std::size_t axis) const { return axis == 0 ? x : y; }

    Vector2 add(Vector2 other, double times = 1) const { return {x + other.x * times, y + other.y * times}; }
    Vector2 sub(Vector2 other, double times = 1) const { return add(other, -times); }
    Vector2 mul(double factor) const { return {x * factor, y * factor}; }
    Vector2 neg() const { return {-x, -y}; }
    Vector2 clone() const { return *this; }
    Vector2& add_(Vector2 other, double times = 1) { return *this = add(other, times); }
    Vector2& sub_(Vector2 other, double times = 1) { return *this = sub(other, times); }
    Vector2& mul_(double factor) { return *this = mul(factor); }

    double dot(Vector2 other) const { return x * other.x + y * other.y; }
    double length() const { return std::hypot(x, y); }
    bool isFinite() const { return std::isfinite(x) && std::isfinite(y); }
};

/// An upright rectangle of the plane.
struct Region {
    Vector2 low;
    Vector2 high;

    bool operator==(const Region&) const = default;
    Vector2 size() const { return high.sub(low); }
    Vector2 middle() const { return low.add(high).mul(0.5); }
    bool holds(Vector2 at) const {
        return at.x >= low.x && at.x <= high.x && at.y >= low.y && at.y <= high.y;
    }
    /// `factor` times as wide and high, with `about` where it was.
    Region scaled(double factor, Vector2 about) const {
        return {about.add(low.sub(about), factor), about.add(high.sub(about), factor)};
    }
};

} // namespace lrlab
