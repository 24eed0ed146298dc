#pragma once

#include "core/curves/curve_kind.h"

// Curves for a run of another length, with the shape that they had.
namespace lrlab {

/// The same share of the run. What does not come out as whole steps becomes a percentage, so that a long
/// schedule survives being shortened and lengthened again.
Duration resizedDuration(const Duration& duration, const Timeline& from, const Timeline& to);

Spec resizedCurve(const Spec& curve, const CurveContext& from, const Timeline& to);

/// The same shape in stairs of `every`.
Spec withStairs(const Spec& curve, const CurveContext& context, const Duration& every);

} // namespace lrlab
