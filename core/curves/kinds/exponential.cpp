// PyTorch's ExponentialLR, and with `every` its StepLR.
#include "core/curves/curves.h"
#include "core/curves/fields.h"

#include <algorithm>
#include <cmath>

namespace lrlab {

const CurveKind& exponentialKind();

namespace exponential_curve {

Curve build(const Spec& spec, const CurveContext& context) {
    return {context.timeline.steps, [start = spec.number("start"), gamma = spec.number("gamma")](Step step) {
                return start * std::pow(gamma, static_cast<double>(step));
            }};
}

Spec replacing(const Replaced& old, const CurveContext& context) {
    const double gamma =
        factorFor(old.floor > 0 ? old.floor / old.peak : 0.01, static_cast<double>(context.timeline.steps));
    return Spec(exponentialKind(), {{"start", old.peak}, {"gamma", gamma}});
}

std::vector<Handle> handles(const Spec& spec, const CurveContext& context) {
    std::vector<Handle> all{{"start", 0, spec.number("start")}};
    // Early, where the curve is still clear of the axis.
    if (const Step step = stairCount(context.timeline.steps - 1, 4); step > 0 && spec.number("start") > 0) {
        all.push_back({"factor", step, build(spec, context).at(step)});
    }
    return all;
}

Spec drag(const Spec& spec, const CurveContext&, const Handle& handle, const Move& move) {
    if (handle.name == "start") {
        return withLevel(spec, "start", move);
    }
    const double ratio = std::clamp(*move.value / spec.number("start"), 1e-6, 1.0);
    return spec.with("gamma", factorFor(ratio, static_cast<double>(handle.step)));
}

Spec resized(const Spec& old, const CurveContext& from, Spec scaled, const Timeline& to) {
    const auto before = static_cast<double>(stairCount(from.timeline.steps, stairLength(old, from.timeline)));
    const auto after = static_cast<double>(stairCount(to.steps, stairLength(scaled, to)));
    if (before != after) {
        scaled = scaled.with("gamma", roundToDigits(std::pow(old.number("gamma"), before / after), 12));
    }
    return scaled;
}

} // namespace exponential_curve

const CurveKind& exponentialKind() {
    using namespace exponential_curve;
    static const CurveKind kind{
        {.name = "exponential",
         .label = "Exponential",
         .help = "Shrinks by the same factor at every step.",
         .fields = {levelField("start", "Start", "The value at the first step."),
                    gammaField("Factor", "Each step, or each stair, is this times the one before."),
                    everyField()}},
        {.build = build, .replacing = replacing, .handles = handles, .drag = drag, .resized = resized}};
    return kind;
}

} // namespace lrlab
