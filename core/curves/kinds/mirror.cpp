// Momentum that falls as the rate rises. Each kind of rate says what its own mirror image is.
#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/curves/python_curve.h"

#include <algorithm>

namespace lrlab {

const CurveKind& mirrorKind();

namespace {

const Mirroring& mirroringOf(const CurveContext& context) {
    if (context.channel != Channel::Momentum || !context.rate) {
        throw InputError("kind", "mirror follows the rate, so only momentum can use it");
    }
    return behaviour(*context.rate).mirroring;
}

void check(const Spec& spec) {
    if (spec.number("low") > spec.number("high")) {
        throw InputError(
            "low", cat("expected low at most high, got ", spec.number("low"), " and ", spec.number("high")));
    }
}

Curve build(const Spec& spec, const CurveContext& context) {
    const Mirroring& mirroring = mirroringOf(context);
    if (!mirroring.build) {
        return buildCurve(constantCurve(spec.number("high")), context);
    }
    const Step steps = context.timeline.steps;
    const Step every = stairLength(*context.rate, context.timeline);
    return mirroring.build(*context.rate, stairCount(steps, every), spec.number("low"), spec.number("high"))
        .stretched(every, steps);
}

Spec replacing(const Curve&, const CurveContext&) { return Spec(mirrorKind()); }

PythonCurve python(const Spec& spec, const CurveContext& context) {
    const Mirroring& mirroring = mirroringOf(context);
    if (!mirroring.python) {
        return {exact(spec.number("high")), {}};
    }
    return laidOverStairs(mirroring.python(*context.rate, spec.number("low"), spec.number("high")),
                          stairLength(*context.rate, context.timeline));
}

std::vector<Handle> handles(const Spec& spec, const CurveContext& context) {
    std::vector<Handle> all{{"high", 0, spec.number("high")}};
    if (mirroringOf(context).build) {
        // Under the rate's peak, even when low equals high.
        all.push_back({"low", build(Spec(mirrorKind()), context).lowestStep(), spec.number("low")});
    }
    return all;
}

Spec drag(const Spec& spec, const CurveContext&, const std::string& handle, CurvePoint to) {
    if (handle == "low") {
        return spec.with("low", std::min(to.value, spec.number("high")));
    }
    const Spec raised = spec.with("high", to.value);
    return to.value < spec.number("low") ? raised.with("low", to.value) : raised;
}

std::string notice(const Spec& spec, const CurveContext& context) {
    if (mirroringOf(context).build) {
        return {};
    }
    return cat("a ", context.rate->kind().name, " rate has no cycle to mirror, so momentum holds ",
               spec.number("high"));
}

Field levelField(const char* name, const char* label, const char* help, double fallback) {
    return {.name = name,
            .label = label,
            .help = help,
            .fallback = fallback,
            .bounds = Bounds::fraction(),
            .isLevel = true};
}

} // namespace

const CurveKind& mirrorKind() {
    static const CurveKind kind{
        {.name = "mirror",
         .label = "Mirror the rate",
         .help = "Falls from high to low as the rate rises, and returns as the rate falls.",
         .fields = {levelField("low", "Low", "Momentum at the rate's peak.", 0.85),
                    levelField("high", "High", "Momentum at the start and the end.", 0.95), everyField()},
         .check = check},
        {.stairs = Stairs::Sampled,
         .followsRate = true,
         .build = build,
         .replacing = replacing,
         .python = python,
         .handles = handles,
         .drag = drag,
         .notice = notice}};
    return kind;
}

} // namespace lrlab
