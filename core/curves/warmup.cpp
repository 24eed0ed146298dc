#include "core/curves/warmup.h"

#include "core/base/input_error.h"

namespace lrlab {

std::vector<Field> warmupFields(std::vector<Field> own, Step leastWarmup) {
    own.insert(own.begin(),
               {levelField("peak", "Peak", "The value at the end of the warm-up."),
                durationField("warmup", "Warm-up",
                              "How long it rises from 0: steps, a share such as 5%, or epochs such as 1ep.",
                              leastWarmup, leastWarmup == 0 ? std::optional<Step>(0) : std::nullopt)});
    own.push_back(everyField());
    return own;
}

Field endField() { return levelField("end", "End", "The value that it reaches as the run ends.", 0); }

Step warmupSteps(const Spec& spec, const Timeline& timeline) {
    const Step warmup = spec.steps("warmup", timeline);
    if (warmup > timeline.steps) {
        throw InputError(
            "warmup", cat("expected at most the run's ", counted(timeline.steps, "step"), ", got ", warmup));
    }
    return warmup;
}

Curve afterWarmup(const Spec& spec, const Timeline& timeline, std::function<double(Step)> after,
                  std::vector<Step> turns) {
    const Step warmup = warmupSteps(spec, timeline);
    turns.insert(turns.end(), {warmup - 1, warmup});
    return {timeline.steps,
            [warmup, peak = spec.number("peak"), after = std::move(after)](Step step) {
                return step < warmup ? peak * (static_cast<double>(step) / static_cast<double>(warmup))
                                     : after(step);
            },
            std::move(turns)};
}

Spec replacingWithWarmup(const Kind& kind, const Replaced& old, const CurveContext& context) {
    Spec fresh(kind, {{"peak", old.peak}});
    if (old.rise > 0) {
        fresh = fresh.with("warmup", old.warmup);
    } else if (!old.warmup && context.channel == Channel::Lr) {
        fresh = fresh.with("warmup", Duration::parse("10%"));
    }
    if (kind.findField("warmup")->required &&
        (!fresh.find("warmup") || fresh.duration("warmup").steps(context.timeline, "") == 0)) {
        fresh = fresh.with("warmup", Duration::ofSteps(stairCount(context.timeline.steps, 10)));
    }
    return old.floor > 0 && kind.findField("end") ? fresh.with("end", old.floor) : fresh;
}

std::vector<Handle> warmupHandles(const Spec& spec, const CurveContext& context) {
    const Step warmup = warmupSteps(spec, context.timeline);
    std::vector<Handle> all{{"peak", warmup, spec.number("peak"), true}};
    if (spec.find("end") && warmup < context.timeline.steps) {
        all.push_back({"end", context.timeline.steps, spec.number("end")});
    }
    return all;
}

Spec dragWarmupHandle(const Spec& spec, const CurveContext& context, const Handle& handle, const Move& move) {
    if (handle.name == "end") {
        return withLevel(spec, "end", move);
    }
    const Spec raised = withLevel(spec, "peak", move);
    return move.step ? withSteps(raised, "warmup", *move.step, move, context.timeline) : raised;
}

} // namespace lrlab
