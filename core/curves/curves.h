#pragma once

#include "core/curves/curve_kind.h"

// What can be done with a curve of any kind. Steps here are the run's own: `every` is taken care of.
namespace lrlab {

/// A curve with more cycles has its turns found by `scannedTurns`.
inline constexpr Step mostListedCycles = 4096;

Spec constantCurve(double value);
bool isConstant(const Spec& curve);

/// The length of the curve's stairs, at least 1.
Step stairLength(const Spec& curve, const Timeline& timeline);

/// The same for all of the curve with its past, whose stairs need not line up with these.
inline Step heldLength(const Spec& curve, const Timeline& timeline) {
    return curve.past().empty() ? stairLength(curve, timeline) : 1;
}

/// What `build` gives, made a staircase as `curve`'s `every` makes it one.
Curve withStairsOf(const Spec& curve, const CurveContext& context,
                   const std::function<Curve(const CurveContext&)>& build);

/// Errors name fields relative to the curve.
Curve buildCurve(const Spec& curve, const CurveContext& context);
/// The whole of the curve that a part of the past was cut from.
Curve earlierCurve(const EarlierPart& part, const CurveContext& context);
/// The first step at which the curve's own fields count.
inline Step startOfPresent(const Spec& curve) { return curve.past().empty() ? 0 : curve.past().back().until; }

std::string curveNotice(const Spec& curve, const CurveContext& context);
std::vector<Handle> curveHandles(const Spec& curve, const CurveContext& context);

/// The curve with one of its handles moved as near to `move` as is valid.
Spec dragHandle(const Spec& curve, const CurveContext& context, const Handle& handle, Move move);

/// The curve with one more point or milestone, for kinds that have `insert`.
Spec insertHandle(const Spec& curve, const CurveContext& context, Move at);

/// A freehand curve with a straight stroke drawn on it.
Spec drawStroke(const Spec& curve, const CurveContext& context, CurvePoint from, CurvePoint to);

/// The `peak` field where the steps fall just either side of it; else the highest value.
double statedPeak(const Spec& curve, const Curve& built);

/// The same shape, scaled so that the value `from` becomes `to`.
Spec scaledCurve(const Spec& curve, double from, double to);

/// A curve of another kind with as much of the same `Profile` as that kind can have. `built` is what `curve`
/// gives, which for several optimizers' defaults is more than it says.
Spec convertCurve(const Spec& curve, const Curve& built, const CurveContext& context, const Kind& kind);

} // namespace lrlab
