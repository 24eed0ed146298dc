// Smith's one-cycle policy (arXiv:1803.09820): two straight phases of equal length, up to the peak and
// back, then a tail down to the end value.
#include "core/curves/fields.h"

#include <algorithm>
#include <cmath>

namespace lrlab {

const CurveKind& oneCycleKind();

namespace one_cycle_curve {

Step phaseLength(const Spec& spec, Step steps) {
    return static_cast<Step>(std::floor(spec.number("phase_ratio") * static_cast<double>(steps)));
}

Curve cycle(const Spec& spec, Step steps, double start, double turn, double end) {
    const Step phase = phaseLength(spec, steps);
    const auto value = [=](Step step) {
        if (step < phase) {
            return evenlySpaced(start, turn, phase, step);
        }
        if (step < 2 * phase) {
            return evenlySpaced(turn, start, phase, step - phase);
        }
        return evenlySpaced(start, end, steps - 2 * phase, step - 2 * phase);
    };
    return {steps, value, {phase - 1, phase, 2 * phase - 1, 2 * phase}};
}

Curve build(const Spec& spec, const CurveContext& context) {
    const double peak = spec.number("peak");
    return cycle(spec, context.timeline.steps, peak / spec.number("start_div"), peak,
                 peak / spec.number("end_div"));
}

Curve mirror(const Spec& rate, const CurveContext& context, double low, double high) {
    return cycle(rate, context.timeline.steps, high, low, high);
}

Spec replacing(const Replaced& old, const CurveContext& context) {
    const Spec fresh(oneCycleKind(), {{"peak", old.peak}});
    const Move floor{.value = usualFloor(old, context.channel)};
    return floor.value > 0.0
               ? withDivisor(withDivisor(fresh, "start_div", old.peak, floor), "end_div", old.peak, floor)
               : fresh;
}

std::vector<Handle> handles(const Spec& spec, const CurveContext& context) {
    const Step steps = context.timeline.steps;
    const Step phase = phaseLength(spec, steps);
    const double peak = spec.number("peak");
    const double start = peak / spec.number("start_div");
    std::vector<Handle> all{{"peak", std::max<Step>(phase - 1, 0), peak, true, true, 1}, {"start", 0, start}};
    if (phase > 0) {
        all.push_back({"descent", 2 * phase - 1, start, true, true, 1});
    }
    if (steps - 2 * phase > 1) {
        all.push_back({"end", steps - 1, peak / spec.number("end_div")});
    }
    return all;
}

Spec withPhase(const Spec& spec, const Timeline& timeline, Step phase) {
    phase = std::clamp<Step>(phase, 1, std::max<Step>(1, timeline.steps / 2));
    const double percent = Duration::spanning(phase, Duration::Unit::Percent, timeline).amount();
    return spec.with("phase_ratio", std::min(roundToDigits(percent / 100, 12), 0.5));
}

Spec drag(const Spec& spec, const CurveContext& context, const Handle& handle, const Move& move) {
    const bool isPeak = handle.name == "peak";
    const Spec moved =
        isPeak ? withPositivePeak(spec, move)
               : withDivisor(spec, handle.name == "end" ? "end_div" : "start_div", spec.number("peak"), move);
    return move.step ? withPhase(moved, context.timeline, isPeak ? *move.step + 1 : (*move.step + 2) / 2)
                     : moved;
}

} // namespace one_cycle_curve

const CurveKind& oneCycleKind() {
    using namespace one_cycle_curve;
    static const CurveKind kind{
        {.name = "one_cycle",
         .label = "One-cycle",
         .help = "Rises to a peak, falls back as long as it rose, then anneals to the end value.",
         .fields = {levelField("peak", "Peak", "The highest value. Start and end keep their ratio to it."),
                    {.name = "phase_ratio",
                     .label = "Rise",
                     .help = "The share of the run spent rising. The fall takes as long.",
                     .fallback = 0.45,
                     .bounds = Bounds::between(0, 0.5),
                     .shownAs = ShownAs::Percent},
                    divisorField("start_div", "Start", "The value at the first step.", 10),
                    divisorField("end_div", "End", "The value at the last step.", 100),
                    everyField()}},
        {.build = build, .replacing = replacing, .handles = handles, .drag = drag, .mirrored = mirror}};
    return kind;
}

} // namespace lrlab
