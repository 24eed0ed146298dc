#include "ui/design/curve_sketch.h"

#include "core/analysis/trace.h"
#include "core/curves/curves.h"

namespace lrlab::ui {
namespace {

constexpr Step sketchSteps = 120;

Curve exampleOf(const Plan& plan, std::size_t group, Channel channel, const Kind& kind) {
    const PlannedCurve& now = *plan.curve(group, channel);
    // These two take on the present shape.
    if (&kind == &now.spec.kind() || kind.name == "list" || kind.name == "points") {
        return now.curve;
    }
    const Spec cycle(findKind(curveKinds(), "one_cycle"), {{"peak", 1.0}});
    const CurveContext context{{sketchSteps, {}}, channel, &cycle};
    const Spec level = constantCurve(0.9);
    const Spec old = &kind == &level.kind() ? cycle : level;
    return buildCurve(convertCurve(old, buildCurve(old, context), context, kind), context);
}

} // namespace

QPolygonF sketchOf(const Plan& plan, std::size_t group, Channel channel, const Kind& kind) {
    const Curve curve = exampleOf(plan, group, channel, kind);
    const double highest = curve.peak();
    const double lowest = curve.at(curve.lowestStep());
    const Polyline line = outline(curve, sketchSteps);
    QPolygonF sketch;
    for (std::size_t i = 0; i < line.steps.size(); ++i) {
        sketch << QPointF(line.steps[i] / std::max(1.0, line.steps.back()),
                          highest > lowest ? (line.values[i] - lowest) / (highest - lowest) : 0.7);
    }
    return sketch;
}

} // namespace lrlab::ui
