#include "ui/design/curve_sketch.h"

#include "core/analysis/trace.h"
#include "core/curves/curves.h"

#include <cmath>

namespace lrlab::ui {
namespace {

constexpr Step sketchSteps = 120;

Curve exampleOf(const Plan& plan, std::size_t group, Channel channel, const Kind& kind) {
    const PlannedCurve& now = *plan.curve(group, channel);
    if (&kind == &now.spec.kind() && now.curve.steps() > sketchSteps / 4) {
        return now.curve;
    }
    const Spec cycle(findKind(curveKinds(), "one_cycle"), {{"peak", 1.0}});
    const CurveContext context{{sketchSteps, {}}, channel, &cycle};
    const Spec level = constantCurve(0.9);
    const Spec old = &kind == &level.kind() ? cycle : level;
    return buildCurve(convertCurve(old, buildCurve(old, context), context, kind), context);
}

/// These two take on any shape, so their sketches show how they are worked.
QPolygonF emblemOf(const Kind& kind) {
    if (kind.name == "points") {
        return QPolygonF({{0, 0.1}, {0.2, 1}, {0.5, 0.45}, {0.72, 0.6}, {1, 0}});
    }
    QPolygonF scribble;
    for (int i = 0; i <= sketchSteps; ++i) {
        const double x = static_cast<double>(i) / sketchSteps;
        scribble << QPointF(x, 0.1 + 0.75 * std::sin(3.1 * std::sqrt(x)) + 0.09 * std::sin(19 * x) +
                                   0.04 * std::sin(47 * x));
    }
    return scribble;
}

} // namespace

QPolygonF sketchOf(const Plan& plan, std::size_t group, Channel channel, const Kind& kind) {
    if (kind.name == "points" || kind.name == "list") {
        return emblemOf(kind);
    }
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
