// The schedule of the first Transformer (arXiv:1706.03762), given by its peak.
#include "core/curves/warmup.h"

#include <cmath>

namespace lrlab {

const CurveKind& inverseSqrtKind();

namespace inverse_sqrt_curve {

Curve build(const Spec& spec, const CurveContext& context) {
    const auto warmup = static_cast<double>(warmupSteps(spec, context.timeline));
    return afterWarmup(spec, context.timeline, [warmup, peak = spec.number("peak")](Step step) {
        return peak * std::sqrt(warmup / static_cast<double>(step));
    });
}

Spec replacing(const Replaced& old, const CurveContext& context) {
    return replacingWithWarmup(inverseSqrtKind(), old, context);
}

} // namespace inverse_sqrt_curve

const CurveKind& inverseSqrtKind() {
    using namespace inverse_sqrt_curve;
    static const CurveKind kind{
        {.name = "inverse_sqrt",
         .label = "Inverse root",
         .help = "Warms up, then falls with the square root of the step, however long the run is.",
         .fields = warmupFields({}, 1)},
        {.stairs = Stairs::Sampled,
         .build = build,
         .replacing = replacing,
         .handles = warmupHandles,
         .drag = dragWarmupHandle}};
    return kind;
}

} // namespace lrlab
