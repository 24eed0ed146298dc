// A warm-up and a fall with all the ends that trainers leave loose: where each starts, and how they meet.
#include "core/curves/curves.h"
#include "core/curves/fields.h"
#include "core/curves/shapes.h"
#include "core/curves/warmup.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace lrlab {

const CurveKind& rampedKind();

namespace ramped_curve {

struct Layout {
    Step warmup = 0;
    /// By how many steps the ramp reaches its top early.
    Step lead = 0;
    Step fallFrom = 0;
    Step fallTo = 0;
};

Layout layoutOf(const Spec& spec, const Timeline& timeline) {
    Layout layout{.warmup = spec.steps("warmup", timeline),
                  .fallTo = std::max<Step>(0, timeline.steps - spec.steps("tail", timeline))};
    layout.lead = spec.text("ramp") == "ahead" && layout.warmup > 0 ? 1 : 0;
    layout.fallFrom = spec.find("decay") ? std::max<Step>(0, layout.fallTo - spec.steps("decay", timeline))
                                         : std::min(layout.warmup, layout.fallTo);
    return layout;
}

std::function<double(Step)> fallOf(const Spec& spec, const Layout& layout, Step stair) {
    const bool halves = spec.text("shape") == "halving";
    return [=, shape = halves ? SegmentShape::Linear : shapeNamed(spec.text("shape")),
            peak = spec.number("peak"), end = spec.number("end"), power = spec.number("power"),
            cycles = spec.number("cycles")](Step step) {
        step -= step % stair;
        if (step >= layout.fallTo || step <= layout.fallFrom) {
            return step >= layout.fallTo ? end : peak;
        }
        const double share = std::fmod(cycles * (static_cast<double>(step - layout.fallFrom) /
                                                 static_cast<double>(layout.fallTo - layout.fallFrom)),
                                       1);
        const double left = shaped(shape, 1, 0, halves ? 2 - 2 * std::pow(0.5, share) : share);
        return share == 0 ? peak : end + (peak - end) * std::pow(left, power);
    };
}

Curve build(const Spec& spec, const CurveContext& context) {
    const Step steps = context.timeline.steps;
    const Layout layout = layoutOf(spec, context.timeline);
    const bool followsFall = spec.text("ramp") == "to_fall";
    const auto value = [=, fall = fallOf(spec, layout, spec.steps("fall_every", context.timeline)),
                        start = spec.number("start"), peak = spec.number("peak")](Step step) {
        if (step >= layout.warmup) {
            return fall(step);
        }
        return shaped(SegmentShape::Linear, start, followsFall ? fall(step) : peak,
                      static_cast<double>(step + layout.lead) / static_cast<double>(layout.warmup));
    };
    std::vector<Step> turns;
    const Step stair = spec.steps("fall_every", context.timeline);
    if (followsFall && layout.fallFrom < layout.warmup) {
        // Along one stair of the fall the ramp is straight, so it turns at a stair's first or last step.
        for (const Step offset : std::set<Step>{0, stair - 1}) {
            const auto shifted = [&](Step step) { return value(step + offset); };
            for (const Step turn : scannedTurns(
                     shifted, std::max<Step>(0, std::min(layout.warmup, steps) - offset), stair, {})) {
                turns.push_back(turn + offset);
            }
        }
    }
    for (Step cycle = 1; cycle < spec.whole("cycles"); ++cycle) {
        // Rounding may put a restart a step late.
        const Step near = layout.fallFrom + cycle * (layout.fallTo - layout.fallFrom) / spec.whole("cycles");
        for (const Step first : {stairCount(near, stair) * stair, stairCount(near + 1, stair) * stair}) {
            turns.insert(turns.end(), {first - 1, first});
        }
    }
    turns.insert(turns.end(), {layout.warmup - 1, layout.warmup, layout.fallFrom, layout.fallTo});
    return {steps, value, std::move(turns)};
}

Spec replacing(const Replaced& old, const CurveContext& context) {
    Spec fresh = replacingWithWarmup(rampedKind(), old, context);
    // A momentum is seldom far from its peak.
    if (channelBounds(context.channel).high == 1) {
        fresh = fresh.with("start", old.floor);
    }
    if (old.spec.kind().name == "cosine") {
        fresh = fresh.with("shape", std::string("cosine"));
    }
    return old.cooldown > 0 ? fresh.with("decay", Duration::ofSteps(old.cooldown)) : fresh;
}

std::vector<Handle> handles(const Spec& spec, const CurveContext& context) {
    const Layout layout = layoutOf(spec, context.timeline);
    const Step top = std::min(layout.warmup - layout.lead, context.timeline.steps);
    std::vector<Handle> all{{"peak", top, spec.number("peak"), true, true, layout.lead}};
    if (top > 0 && layout.lead == 0) {
        all.push_back({"start", 0, spec.number("start")});
    }
    if (layout.fallFrom > layout.warmup && layout.fallFrom < layout.fallTo) {
        all.push_back({"decay", layout.fallFrom, spec.number("peak"), true});
    }
    if (layout.fallTo > layout.warmup && layout.fallFrom < context.timeline.steps) {
        all.push_back({"end", layout.fallTo, spec.number("end"), true});
    }
    return all;
}

Spec drag(const Spec& spec, const CurveContext& context, const Handle& handle, const Move& move) {
    const Timeline& timeline = context.timeline;
    Spec moved = withLevel(spec, handle.name == "decay" ? "peak" : handle.name.c_str(), move);
    if (!move.step) {
        return moved;
    }
    // A trainer that changes its rate once an epoch counts its phases in whole ones too.
    const Step stair = stairLength(spec, timeline);
    const Step step = std::min(timeline.steps, (*move.step + stair / 2) / stair * stair);
    const Layout layout = layoutOf(spec, timeline);
    if (handle.name == "peak") {
        return withSteps(moved, "warmup", step == 0 ? 0 : step + handle.lead, move, timeline);
    }
    if (handle.name == "decay") {
        const Step from = std::clamp(step, layout.warmup + 1, layout.fallTo - 1);
        return withSteps(moved, "decay", layout.fallTo - from, move, timeline);
    }
    return withSteps(moved, "tail", timeline.steps - std::max(step, layout.warmup + 1), move, timeline);
}

/// A fall with no stairs gets none by being stretched.
Spec resized(const Spec& old, const CurveContext& from, Spec scaled, const Timeline&) {
    return old.steps("fall_every", from.timeline) == 1 ? scaled.with("fall_every", std::nullopt)
                                                       : std::move(scaled);
}

Field advanced(Field field) {
    field.advanced = true;
    return field;
}

Field decayField() {
    Field field = durationField("decay", "Fall", "How long it falls. 100% starts under the warm-up.", 0);
    field.required = false;
    field.placeholder = "all the rest";
    return field;
}

} // namespace ramped_curve

const CurveKind& rampedKind() {
    using namespace ramped_curve;
    static const CurveKind kind{
        {.name = "ramped",
         .label = "Ramp and fall",
         .help = "Warms up, holds, falls and rests, in the ways of timm, Megatron-LM and others.",
         .fields = warmupFields(
             {levelField("start", "Start", "The value that the warm-up rises from.", 0), decayField(),
              choiceField("shape", "Shape", "The shape of the fall.",
                          {"linear", "cosine", "sqrt", "halving"}),
              endField(), durationField("tail", "Tail", "How long it rests at the end value.", 0, 0),
              advanced(choiceField("ramp", "Ramp",
                                   "The warm-up leads to the peak, to it a step ahead, or to wherever the "
                                   "fall has got.",
                                   {"to_peak", "ahead", "to_fall"})),
              advanced({.name = "power",
                        .label = "Power",
                        .help = "What is left of the fall is raised to this.",
                        .fallback = 1.0,
                        .bounds = Bounds::atLeast(0)}),
              advanced(wholeField("cycles", "Cycles", "How often it falls, each time from the peak.", 1.0,
                                  Bounds::between(1, 1000))),
              advanced(durationField("fall_every", "Fall every",
                                     "Makes stairs of the fall, and not of the warm-up.", 1, 1))})},
        {.stairs = Stairs::Sampled,
         .build = build,
         .replacing = replacing,
         .handles = handles,
         .drag = drag,
         .resized = resized}};
    return kind;
}

} // namespace lrlab
