#pragma once

#include "core/curves/curve_kind.h"

namespace lrlab {

/// A `points` curve with few points that keeps the curve's peak, and stays within `tolerance` times its
/// height at the steps that are checked: all of a run up to 20,000, and about as many of a longer one. A
/// curve that would need more than `mostPoints` gets a wider tolerance.
Spec fittedPoints(const Curve& curve, double tolerance, std::size_t mostPoints = 1000);

} // namespace lrlab
