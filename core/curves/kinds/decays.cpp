// A warm-up and then a fall over the rest of the run, as in Transformers' schedules of the same names.
#include "core/curves/shapes.h"
#include "core/curves/warmup.h"

#include <algorithm>
#include <cmath>

namespace lrlab {

const CurveKind& linearKind();
const CurveKind& cosineKind();
const CurveKind& polynomialKind();

namespace decays_curve {

/// `fall` takes the peak, the end and the share of the fall that has passed.
template <class Fall> Curve falling(const Spec& spec, const Timeline& timeline, Fall fall) {
    const Step warmup = warmupSteps(spec, timeline);
    return afterWarmup(spec, timeline,
                       [=, peak = spec.number("peak"), end = spec.number("end"),
                        length = static_cast<double>(timeline.steps - warmup)](Step step) {
                           return fall(peak, end, static_cast<double>(step - warmup) / length);
                       });
}

/// The kinds `linear` and `cosine` are named after their shape.
Curve buildShaped(const Spec& spec, const CurveContext& context) {
    return falling(spec, context.timeline, std::bind_front(shaped, shapeNamed(spec.kind().name)));
}

double polynomial(double power, double peak, double end, double share) {
    return share == 0 ? peak : end + (peak - end) * std::pow(1 - share, power);
}

Curve buildPolynomial(const Spec& spec, const CurveContext& context) {
    return falling(spec, context.timeline, std::bind_front(polynomial, spec.number("power")));
}

std::vector<Handle> polynomialHandles(const Spec& spec, const CurveContext& context) {
    std::vector<Handle> all = warmupHandles(spec, context);
    const Step length = context.timeline.steps - all.front().step;
    if (length >= 2 && spec.number("peak") != spec.number("end")) {
        const Step middle = all.front().step + length / 2;
        all.push_back({"power", middle, buildPolynomial(spec, context).at(middle)});
    }
    return all;
}

Spec dragPolynomial(const Spec& spec, const CurveContext& context, const Handle& handle, const Move& move) {
    if (handle.name != "power") {
        return dragWarmupHandle(spec, context, handle, move);
    }
    const auto steps = static_cast<double>(context.timeline.steps);
    const double left = (steps - static_cast<double>(handle.step)) /
                        (steps - static_cast<double>(warmupSteps(spec, context.timeline)));
    const double height = (*move.value - spec.number("end")) / (spec.number("peak") - spec.number("end"));
    return spec.with("power", roundToDigits(std::log(std::clamp(height, 1e-4, 0.99)) / std::log(left), 3));
}

template <const CurveKind& (*Of)()> Spec replacing(const Replaced& old, const CurveContext& context) {
    const Spec fresh = replacingWithWarmup(Of(), old, context);
    // With its default power a polynomial is the straight line.
    return fresh.find("power") ? fresh.with("power", 2.0) : fresh;
}

template <const CurveKind& (*Of)()>
CurveKind shapedKind(const char* name, const char* label, const char* help) {
    return {{.name = name, .label = label, .help = help, .fields = warmupFields({endField()})},
            {.stairs = Stairs::Sampled,
             .build = buildShaped,
             .replacing = replacing<Of>,
             .handles = warmupHandles,
             .drag = dragWarmupHandle}};
}

} // namespace decays_curve

const CurveKind& linearKind() {
    using namespace decays_curve;
    static const CurveKind kind = shapedKind<linearKind>(
        "linear", "Linear", "Warms up, then falls in a straight line to the end of the run.");
    return kind;
}

const CurveKind& cosineKind() {
    using namespace decays_curve;
    static const CurveKind kind = shapedKind<cosineKind>(
        "cosine", "Cosine", "Warms up, then falls along half a cosine to the end of the run.");
    return kind;
}

const CurveKind& polynomialKind() {
    using namespace decays_curve;
    static const CurveKind kind{
        {.name = "polynomial",
         .label = "Polynomial",
         .help = "Warms up, then falls as a power of the time that is left.",
         .fields = warmupFields(
             {endField(),
              {.name = "power",
               .label = "Power",
               .help = "1 is a straight line. A higher power falls sooner, and a lower one later.",
               .fallback = 1.0,
               .bounds = Bounds::atLeast(0)}})},
        {.stairs = Stairs::Sampled,
         .build = buildPolynomial,
         .replacing = replacing<polynomialKind>,
         .handles = polynomialHandles,
         .drag = dragPolynomial}};
    return kind;
}

} // namespace lrlab
