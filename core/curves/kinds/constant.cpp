#include "core/curves/curves.h"
#include "core/curves/fields.h"

namespace lrlab {
namespace constant_curve {

Curve build(const Spec& spec, const CurveContext& context) {
    return {context.timeline.steps, [value = spec.number("value")](Step) { return value; }};
}

Spec replacing(const Replaced& old, const CurveContext&) { return constantCurve(old.peak); }

std::vector<Handle> handles(const Spec& spec, const CurveContext& context) {
    return {{"value", context.timeline.steps / 2, spec.number("value")}};
}

Spec drag(const Spec& spec, const CurveContext&, const Handle&, const Move& move) {
    return withLevel(spec, "value", move);
}

} // namespace constant_curve

const CurveKind& constantKind() {
    using namespace constant_curve;
    static const CurveKind kind{{.name = "constant",
                                 .label = "Constant",
                                 .help = "The same value at every step.",
                                 .fields = {{.name = "value",
                                             .label = "Value",
                                             .help = "The value at every step.",
                                             .required = true,
                                             .isLevel = true},
                                            everyField()}},
                                {.stairs = Stairs::Sampled,
                                 .build = build,
                                 .replacing = replacing,
                                 .handles = handles,
                                 .drag = drag}};
    return kind;
}

} // namespace lrlab
