// A sweep from one value to another, as in Smith's range test (arXiv:1506.01186).
#include "core/base/input_error.h"
#include "core/curves/fields.h"

#include <cmath>

namespace lrlab {

const CurveKind& rangeKind();

namespace range_curve {

bool isLogarithmic(const Spec& spec) { return spec.text("scale") == "log"; }

void check(const Spec& spec) {
    for (const char* end : {"start", "end"}) {
        if (isLogarithmic(spec) && spec.number(end) <= 0) {
            throw InputError(end, cat("expected a number above 0 on a log scale, got ", spec.number(end)));
        }
    }
}

Curve build(const Spec& spec, const CurveContext& context) {
    const Step steps = context.timeline.steps;
    const double start = spec.number("start");
    const double end = spec.number("end");
    if (!isLogarithmic(spec)) {
        return {steps, [=](Step step) { return evenlySpaced(start, end, steps, step); }};
    }
    return {steps, [=](Step step) {
                const double share = evenlySpaced(0, 1, steps, step);
                return std::pow(start, 1 - share) * std::pow(end, share);
            }};
}

Spec replacing(const Replaced& old, const CurveContext& context) {
    const double peak = old.peak;
    if (context.channel == Channel::Lr && peak > 0) {
        return Spec(rangeKind(), {{"start", roundToDigits(peak / 1000, 12)}, {"end", peak}});
    }
    return Spec(rangeKind(), {{"start", old.floor}, {"end", peak}, {"scale", std::string("linear")}});
}

std::vector<Handle> handles(const Spec& spec, const CurveContext& context) {
    return {{"start", 0, spec.number("start")}, {"end", context.timeline.steps - 1, spec.number("end")}};
}

Spec drag(const Spec& spec, const CurveContext&, const Handle& handle, const Move& move) {
    return isLogarithmic(spec) && move.value == 0.0 ? spec : withLevel(spec, handle.name.c_str(), move);
}

} // namespace range_curve

const CurveKind& rangeKind() {
    using namespace range_curve;
    static const CurveKind kind{
        {.name = "range",
         .label = "Range",
         .help = "Sweeps from one value to another over the whole run.",
         .fields = {levelField("start", "Start", "The value at the first step.", 1e-7),
                    levelField("end", "End", "The value at the last step.", 1),
                    choiceField("scale", "Scale",
                                "Log multiplies by the same factor each step; linear adds the same amount.",
                                {"log", "linear"}),
                    everyField()},
         .check = check},
        {.build = build,
         .replacing = replacing,
         .handles = handles,
         .drag = drag,
         .spansDecades = isLogarithmic}};
    return kind;
}

} // namespace lrlab
