// PyTorch's MultiStepLR.
#include "core/base/input_error.h"
#include "core/curves/fields.h"

#include <algorithm>
#include <cmath>

namespace lrlab {

const CurveKind& stepKind();

namespace step_curve {

/// In the order given.
std::vector<Step> milestonesOf(const Spec& spec, const Timeline& timeline) {
    std::vector<Step> steps;
    for (const Duration& milestone : spec.durations("milestones")) {
        steps.push_back(milestone.steps(timeline, itemPath("milestones", steps.size())));
    }
    return steps;
}

Curve build(const Spec& spec, const CurveContext& context) {
    std::vector<Step> milestones = milestonesOf(spec, context.timeline);
    std::ranges::sort(milestones);
    std::vector<Step> turns;
    for (const Step milestone : milestones) {
        turns.insert(turns.end(), {milestone - 1, milestone});
    }
    return {context.timeline.steps,
            [milestones, start = spec.number("start"), gamma = spec.number("gamma")](Step step) {
                const auto passed = std::ranges::upper_bound(milestones, step) - milestones.begin();
                return start * std::pow(gamma, static_cast<double>(passed));
            },
            std::move(turns)};
}

Spec replacing(const Replaced& old, const CurveContext&) {
    const Spec fresh(
        stepKind(),
        {{"start", old.peak}, {"milestones", Durations{*Duration::parse("50%"), *Duration::parse("75%")}}});
    return old.floor > 0 ? fresh.with("gamma", factorFor(old.floor / old.peak, 2)) : fresh;
}

std::vector<Handle> handles(const Spec& spec, const CurveContext& context) {
    const Curve curve = build(spec, context);
    std::vector<Handle> all{{"start", 0, spec.number("start")}};
    const std::vector<Step> milestones = milestonesOf(spec, context.timeline);
    for (std::size_t i = 0; i < milestones.size(); ++i) {
        if (milestones[i] < curve.steps()) {
            all.push_back({.name = cat("drop ", i + 1),
                           .step = milestones[i],
                           .value = curve.at(milestones[i]),
                           .movesInTime = true,
                           .item = i});
        }
    }
    return all;
}

Spec drag(const Spec& spec, const CurveContext& context, const Handle& handle, const Move& move) {
    if (!handle.item) {
        return withLevel(spec, "start", move);
    }
    Spec moved = spec;
    if (move.step) {
        // It stops at its neighbours, so the drops stay in order.
        Step earliest = 0;
        Step latest = context.timeline.steps - 1;
        for (const Step other : milestonesOf(spec, context.timeline)) {
            earliest = other < handle.step ? std::max(earliest, other) : earliest;
            latest = other > handle.step ? std::min(latest, other) : latest;
        }
        Durations milestones = spec.durations("milestones");
        milestones[*handle.item] =
            Duration::spanning(std::clamp(*move.step, earliest, latest), move.unit, context.timeline);
        moved = spec.with("milestones", milestones);
    }
    if (move.value && spec.number("start") > 0) {
        const std::vector<Step> steps = milestonesOf(moved, context.timeline);
        const auto drops =
            std::ranges::count_if(steps, [&](Step step) { return step <= steps[*handle.item]; });
        moved = moved.with("gamma", factorFor(std::min(1.0, *move.value / spec.number("start")),
                                              static_cast<double>(drops)));
    }
    return moved;
}

Spec insert(const Spec& spec, const CurveContext& context, const Move& at) {
    const std::vector<Step> steps = milestonesOf(spec, context.timeline);
    const Step step = std::min(*at.step, context.timeline.steps - 1);
    Durations milestones = spec.durations("milestones");
    const auto later = std::ranges::find_if(steps, [&](Step other) { return other > step; });
    milestones.insert(milestones.begin() + (later - steps.begin()),
                      Duration::spanning(step, at.unit, context.timeline));
    return spec.with("milestones", milestones);
}

Spec remove(const Spec& spec, std::size_t item) {
    Durations milestones = spec.durations("milestones");
    milestones.erase(milestones.begin() + static_cast<std::ptrdiff_t>(item));
    return spec.with("milestones", milestones);
}

} // namespace step_curve

const CurveKind& stepKind() {
    using namespace step_curve;
    static const CurveKind kind{
        {.name = "step",
         .label = "Steps down",
         .help = "Drops by the same factor at each milestone.",
         .fields = {levelField("start", "Start", "The value before the first drop."),
                    gammaField("Factor", "Each drop multiplies the value by this.", 0.1),
                    {.name = "milestones",
                     .label = "Drops at",
                     .help = "The first step of each lower value, such as 50%, 75% or 30ep, 60ep.",
                     .type = FieldType::Durations,
                     .required = true},
                    everyField()}},
        {.stairs = Stairs::Sampled,
         .build = build,
         .replacing = replacing,
         .handles = handles,
         .drag = drag,
         .insert = insert,
         .remove = remove}};
    return kind;
}

} // namespace lrlab
