// Cosine annealing with warm restarts (arXiv:1608.03983), as PyTorch's CosineAnnealingWarmRestarts.
#include "core/curves/curves.h"
#include "core/curves/fields.h"
#include "core/curves/shapes.h"

#include <algorithm>

namespace lrlab {

const CurveKind& restartsKind();

namespace restarts_curve {

constexpr Step highestMult = 1000;

Curve build(const Spec& spec, const CurveContext& context) {
    const Step steps = context.timeline.steps;
    const Step first = spec.steps("period", context.timeline);
    const Step mult = spec.whole("mult");
    const auto value = [=, peak = spec.number("peak"), end = spec.number("end")](Step step) {
        Step period = first;
        for (; mult > 1 && step >= period; period *= mult) {
            step -= period;
        }
        return shaped(SegmentShape::Cosine, peak, end,
                      static_cast<double>(step % period) / static_cast<double>(period));
    };
    if (mult == 1 && steps / first > mostListedCycles) {
        return {
            steps, value,
            scannedTurns(value, steps, stairLength(spec, context.timeline), channelBounds(context.channel))};
    }
    std::vector<Step> turns;
    for (Step period = first, restart = first; restart < steps; period *= mult, restart += period) {
        turns.insert(turns.end(), {restart - 1, restart});
    }
    return {steps, value, std::move(turns)};
}

Spec replacing(const Replaced& old, const CurveContext& context) {
    const Step steps = context.timeline.steps;
    const Step period = old.length < steps ? std::max<Step>(1, old.length) : stairCount(steps, 3);
    const Spec fresh(restartsKind(), {{"peak", old.peak}, {"period", Duration::ofSteps(period)}});
    return old.floor > 0 ? fresh.with("end", old.floor) : fresh;
}

std::vector<Handle> handles(const Spec& spec, const CurveContext& context) {
    const Step steps = context.timeline.steps;
    const Step period = spec.steps("period", context.timeline);
    std::vector<Handle> all{{"peak", 0, spec.number("peak")},
                            {"period", std::min(period, steps), spec.number("end"), true}};
    if (period < steps) {
        all.push_back(
            {"growth", std::min(period * (1 + spec.whole("mult")), steps), spec.number("end"), true, false});
    }
    return all;
}

Spec drag(const Spec& spec, const CurveContext& context, const Handle& handle, const Move& move) {
    if (handle.name == "growth") {
        const Step period = spec.steps("period", context.timeline);
        return spec.with("mult", static_cast<double>(std::clamp<Step>(
                                     (*move.step - (period + 1) / 2) / period, 1, highestMult)));
    }
    const Spec moved = withLevel(spec, handle.name == "peak" ? "peak" : "end", move);
    return move.step ? withSteps(moved, "period", *move.step, move, context.timeline) : moved;
}

} // namespace restarts_curve

const CurveKind& restartsKind() {
    using namespace restarts_curve;
    static const CurveKind kind{
        {.name = "restarts",
         .label = "Restarts",
         .help = "Falls along half a cosine, jumps back to the peak, and does it again.",
         .fields = {levelField("peak", "Peak", "The value at the start of each cycle."),
                    levelField("end", "End", "The value that each cycle falls toward.", 0),
                    durationField("period", "First cycle", "How long the first cycle is.", 1),
                    {.name = "mult",
                     .label = "Growth",
                     .help = "Each cycle is this many times as long as the one before.",
                     .type = FieldType::Whole,
                     .fallback = 1.0,
                     .bounds = Bounds::between(1, highestMult)},
                    everyField()}},
        {.stairs = Stairs::Sampled,
         .build = build,
         .replacing = replacing,
         .handles = handles,
         .drag = drag}};
    return kind;
}

} // namespace lrlab
