#include "core/curves/curves.h"

#include "core/base/input_error.h"

#include <algorithm>

namespace lrlab {
namespace {

/// A context as the kind's own functions see it, and the run's steps in each of theirs.
struct KindView {
    CurveContext context;
    Step scale = 1;
};

KindView kindView(const Spec& curve, CurveContext context) {
    const Step every = behaviour(curve).stairs == Stairs::LaidOut ? stairLength(curve, context.timeline) : 1;
    context.timeline.steps = stairCount(context.timeline.steps, every);
    return {context, every};
}

CurvePoint tidied(CurvePoint point, const KindView& view) {
    const bool isFraction = channelBounds(view.context.channel).high == 1;
    const auto lastStep = static_cast<double>(view.context.timeline.steps - 1);
    return {std::clamp(point.step / static_cast<double>(view.scale), 0.0, lastStep),
            std::clamp(roundToDigits(point.value, 3), 0.0, isFraction ? 0.999 : 1e12)};
}

} // namespace

Spec constantCurve(double value) { return Spec(findKind(curveKinds(), "constant"), {{"value", value}}); }

bool isConstant(const Spec& curve) { return curve.kind().name == "constant"; }

Step stairLength(const Spec& curve, const Timeline& timeline) {
    const Duration& every = curve.duration("every");
    const Step length = every.steps(timeline, "every");
    if (length < 1) {
        const bool inSteps = every.unit() == Duration::Unit::Steps;
        throw InputError("every", cat("expected at least 1 step, got ", every.text(),
                                      inSteps ? "" : ", which is 0 steps"));
    }
    return std::min(length, timeline.steps);
}

Curve buildCurve(const Spec& curve, const CurveContext& context) {
    const KindView view = kindView(curve, context);
    const Curve shape = behaviour(curve).build(curve, view.context);
    return behaviour(curve).stairs == Stairs::LaidOut ? shape.stretched(view.scale, context.timeline.steps)
                                                      : shape.sampled(stairLength(curve, context.timeline));
}

std::string curveNotice(const Spec& curve, const CurveContext& context) {
    return behaviour(curve).notice ? behaviour(curve).notice(curve, kindView(curve, context).context) : "";
}

std::vector<Handle> curveHandles(const Spec& curve, const CurveContext& context) {
    if (!behaviour(curve).handles) {
        return {};
    }
    const KindView view = kindView(curve, context);
    std::vector<Handle> handles = behaviour(curve).handles(curve, view.context);
    for (Handle& handle : handles) {
        handle.step *= view.scale;
    }
    return handles;
}

Spec dragHandle(const Spec& curve, const CurveContext& context, const std::string& handle, CurvePoint to) {
    const KindView view = kindView(curve, context);
    return behaviour(curve).drag(curve, view.context, handle, tidied(to, view));
}

Spec drawStroke(const Spec& curve, const CurveContext& context, CurvePoint from, CurvePoint to) {
    const KindView view = kindView(curve, context);
    return behaviour(curve).stroke(curve, view.context, tidied(from, view), tidied(to, view));
}

Spec scaledCurve(const Spec& curve, double from, double to) {
    const auto scale = [&](double level) { return from == 0 ? to : roundToDigits(level / from * to, 12); };
    Spec scaled = curve;
    for (const Field& field : curve.kind().fields) {
        if (field.isLevel && field.type == FieldType::Numbers) {
            Numbers levels = curve.numbers(field.name);
            std::ranges::transform(levels, levels.begin(), scale);
            scaled = scaled.with(field.name, std::move(levels));
        } else if (field.isLevel) {
            scaled = scaled.with(field.name, scale(curve.number(field.name)));
        }
    }
    return scaled;
}

Spec convertCurve(const Spec& curve, const Curve& built, const CurveContext& context, const Kind& kind) {
    return &kind == &curve.kind() ? curve : behaviour(Spec(kind)).replacing(built, context);
}

} // namespace lrlab
