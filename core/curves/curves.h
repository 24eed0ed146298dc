#pragma once

#include "core/curves/curve_kind.h"

// What can be done with a curve of any kind. Steps here are the run's own: `every` is taken care of.
namespace lrlab {

Spec constantCurve(double value);
bool isConstant(const Spec& curve);

/// The length of the curve's stairs, at least 1.
Step stairLength(const Spec& curve, const Timeline& timeline);

/// Errors name fields relative to the curve.
Curve buildCurve(const Spec& curve, const CurveContext& context);

std::string curveNotice(const Spec& curve, const CurveContext& context);
std::vector<Handle> curveHandles(const Spec& curve, const CurveContext& context);

/// The curve with a handle moved as near to `to` as is valid, rounded to figures that read well.
Spec dragHandle(const Spec& curve, const CurveContext& context, const std::string& handle, CurvePoint to);

/// A freehand curve with a straight stroke drawn on it.
Spec drawStroke(const Spec& curve, const CurveContext& context, CurvePoint from, CurvePoint to);

/// The same shape, scaled so that the value `from` becomes `to`.
Spec scaledCurve(const Spec& curve, double from, double to);

/// A curve of another kind with the same peak. `built` is what `curve` gives, which for several optimizers'
/// defaults is more than it says.
Spec convertCurve(const Spec& curve, const Curve& built, const CurveContext& context, const Kind& kind);

} // namespace lrlab
