#include "core/analysis/schedule_advice.h"

#include "core/curves/curves.h"

#include <cmath>

namespace lrlab {
namespace {

/// A shorter run is a toy, in which every step is a jump.
constexpr Step shortestJudged = 30;

/// The step of a leap by a fifth of the peak that comes straight after the first rise.
std::optional<Step> jumpAfterWarmup(const Curve& curve, Step every) {
    const double peak = curve.peak();
    for (const Step turn : curve.turns()) {
        for (const Step step : {turn, turn + every}) {
            if (step < 2 * every || step >= curve.steps()) {
                continue;
            }
            const double rise = curve.at(step - every) - curve.at(step - 2 * every);
            const double change = curve.at(step) - curve.at(step - every);
            if (rise > 0 && std::abs(change) > std::max(0.2 * peak, 3 * rise)) {
                return step;
            }
            if (change < 0) {
                return std::nullopt;
            }
        }
    }
    return std::nullopt;
}

} // namespace

Strings rateAdvice(const Plan& plan, std::size_t group) {
    const PlannedCurve& rate = plan.rate(group);
    const GroupPlan& owner = plan.groups[group];
    const double peak = rate.curve.peak();
    if (plan.timeline.steps < shortestJudged || owner.thawsAt == never) {
        return {};
    }
    if (peak == 0) {
        return {"the rate is 0 at every step"};
    }
    Strings advice;
    const Step every = stairLength(rate.spec, plan.timeline);
    if (const auto jump = jumpAfterWarmup(rate.curve, every); jump && owner.stages.size() == 1) {
        advice.push_back(cat("the rate jumps from ", brief(rate.curve.at(*jump - every)), " to ",
                             brief(rate.curve.at(*jump)), " at step ", grouped(*jump),
                             ", just after the warm-up"));
    }
    if (const OptimizerKind& first = owner.stages.front().kind();
        first.traits.findsOwnRate && peak * owner.lrScale < 0.05) {
        advice.push_back(
            cat(first.label,
                " finds its own rate, which the design's only multiplies, so the peak is usually 1"));
    }
    const Stage& last = owner.stages.back();
    // A fall damps noise, so it does nothing for an exact gradient.
    const bool wantsNoFall = (plan.task && !dependsOnSeed(*plan.task)) || last.takesWholeModel() ||
                             last.kind().traits.wantsConstantRate || !usesRate(last.optimizer) ||
                             plan.project.settings.find("ema") || rate.spec.kind().name == "range";
    if (const double share = rate.curve.at(plan.timeline.steps - 1) / peak; share > 0.5 && !wantsNoFall) {
        advice.push_back(cat("the rate ends at ", fixed(100 * share, 0),
                             "% of its peak; one that anneals toward 0 usually ends at a lower loss"));
    }
    return advice;
}

} // namespace lrlab
