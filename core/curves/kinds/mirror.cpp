// Momentum that falls as the rate rises. Each kind of rate says what its own mirror image is.
#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/curves/fields.h"

#include <algorithm>

namespace lrlab {

const CurveKind& mirrorKind();

namespace mirror_curve {

auto mirroringOf(const CurveContext& context) {
    if (context.channel != Channel::Momentum || !context.rate) {
        throw InputError("kind", "mirror follows the rate, so only momentum can use it");
    }
    return behaviour(*context.rate).mirrored;
}

void check(const Spec& spec) {
    if (spec.number("low") > spec.number("high")) {
        throw InputError(
            "low", cat("expected low at most high, got ", spec.number("low"), " and ", spec.number("high")));
    }
}

Curve build(const Spec& spec, const CurveContext& context) {
    const auto mirrored = mirroringOf(context);
    if (!mirrored) {
        return buildCurve(constantCurve(spec.number("high")), context);
    }
    return withStairsOf(*context.rate, context, [&](const CurveContext& own) {
        return mirrored(*context.rate, own, spec.number("low"), spec.number("high"));
    });
}

Spec replacing(const Replaced&, const CurveContext&) { return Spec(mirrorKind()); }

std::vector<Handle> handles(const Spec& spec, const CurveContext& context) {
    std::vector<Handle> all{{"high", 0, spec.number("high")}};
    if (mirroringOf(context)) {
        // Under the rate's peak, even when low equals high.
        all.push_back({"low", build(Spec(mirrorKind()), context).lowestStep(), spec.number("low")});
    }
    return all;
}

Spec drag(const Spec& spec, const CurveContext&, const Handle& handle, const Move& move) {
    if (handle.name == "low") {
        return spec.with("low", std::min(*move.value, spec.number("high")));
    }
    const Spec raised = withLevel(spec, "high", move);
    return *move.value < spec.number("low") ? withLevel(raised, "low", move) : raised;
}

std::string notice(const Spec& spec, const CurveContext& context) {
    if (mirroringOf(context)) {
        return {};
    }
    return cat(context.rate->kind().name.find_first_of("aeiou") == 0 ? "an " : "a ",
               context.rate->kind().name, " rate has no cycle to mirror, so momentum holds ",
               spec.number("high"));
}

Field momentumField(const char* name, const char* label, const char* help, double fallback) {
    Field field = levelField(name, label, help, fallback);
    field.bounds = Bounds::fraction();
    return field;
}

} // namespace mirror_curve

const CurveKind& mirrorKind() {
    using namespace mirror_curve;
    static const CurveKind kind{
        {.name = "mirror",
         .label = "Mirror the rate",
         .help = "Falls from high to low as the rate rises, and returns as the rate falls.",
         .fields = {momentumField("low", "Low", "Momentum at the rate's peak.", 0.85),
                    momentumField("high", "High", "Momentum at the start and the end.", 0.95), everyField()},
         .check = check},
        {.stairs = Stairs::Sampled,
         .followsRate = true,
         .build = build,
         .replacing = replacing,
         .handles = handles,
         .drag = drag,
         .notice = notice}};
    return kind;
}

} // namespace lrlab
