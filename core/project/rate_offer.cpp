#include "core/project/rate_offer.h"

#include "core/curves/curves.h"
#include "core/project/edits.h"
#include "core/project/group_edits.h"
#include "core/project/plan_changes.h"

namespace lrlab {

double typicalPeak(const Plan& plan, std::size_t group, std::size_t stage) {
    const Stage& used = plan.groups[group].stages[stage];
    const OptimizerKind::Traits& traits = used.kind().traits;
    const bool onSurface = plan.task && !learnsFromData(plan.project.model);
    const Step peakStep = stage == 0 ? plan.rate(group).curve.highestStep() : used.from;
    const double momentum =
        traits.momentumAddsUp ? plan.curve(group, Channel::Momentum)->curve.at(peakStep) : 0;
    return roundToDigits((onSurface ? traits.surfaceRate : traits.networkRate) * (1 - momentum), 1);
}

double usualLengthPower(const Plan& plan, const GroupIndices& groups, Step from) {
    double power = 0;
    double parameters = 0;
    for (const std::size_t index : groups) {
        const GroupPlan& group = plan.groups[index];
        const double count = parameterCount(group.parameters);
        parameters += count;
        power += count * stageAt(group.stages, from > 0 ? from : group.thawsAt).kind().traits.lengthPower;
    }
    return parameters > 0 ? power / parameters : 0;
}

double curingDecay(const Plan& plan, double peak) {
    const std::size_t group = fastestGroup(plan);
    if (!plan.groups[group].stages.front().optimizer.flag("decoupled")) {
        return 1e-2;
    }
    // At the peak, the weights then forget within a twentieth of the run.
    const double share = designPeak(plan) > 0 ? plan.peakRate(group) / designPeak(plan) : 1;
    return roundToDigits(20 / (share * peak * static_cast<double>(plan.timeline.steps)), 1);
}

std::optional<RateOffer> offerRate(const Plan& before, const Plan& after) {
    const auto origins = groupOrigins(before, after);
    GroupIndices changed;
    bool othersTrain = false;
    for (std::size_t i = 0; i < after.groups.size(); ++i) {
        if (after.groups[i].thawsAt == never) {
            continue;
        }
        if (origins[i] &&
            &before.groups[*origins[i]].stages.front().kind() != &after.groups[i].stages.front().kind()) {
            changed.push_back(i);
        } else {
            othersTrain = true;
        }
    }
    if (changed.empty()) {
        return std::nullopt;
    }
    const std::size_t lead =
        std::ranges::max(changed, {}, [&](std::size_t group) { return after.peakRate(group); });
    RateOffer offer{after.groups[lead].stages.front().kind().label, after.peakRate(lead),
                    typicalPeak(after, lead)};
    const double factor = offer.offered / offer.current;
    const OptimizerKind::Traits& traits = after.groups[lead].stages.front().kind().traits;
    const std::size_t origin = origins[lead].value_or(0);
    offer.flattens = traits.wantsConstantRate && !isConstant(after.rate(lead).spec);
    offer.suitsAnyModel = traits.findsOwnRate;
    offer.wasMultiplier = before.groups[origin].stages.front().kind().traits.findsOwnRate &&
                          before.peakRate(origin) == offer.current && offer.current > offer.offered;
    if (offer.offered == 0 || offer.current == 0 || (factor > 1 / 1.5 && factor < 1.5 && !offer.flattens)) {
        return std::nullopt;
    }
    std::map<std::size_t, double> peaks;
    for (const std::size_t group : changed) {
        peaks[group] = after.peakRate(group) * factor;
    }
    offer.project =
        othersTrain ? withGroupPeaks(after, peaks) : withDesignPeak(after, designPeak(after) * factor);
    if (offer.flattens) {
        const PlanPtr scaled = makePlan(
            othersTrain ? withOwnCurve(*makePlan(offer.project), changed, Channel::Lr, true) : offer.project);
        offer.project = scaled->project;
        for (const std::size_t group : changed) {
            offer.project =
                withCurve(offer.project, group, Channel::Lr, constantCurve(scaled->rate(group).peak()));
        }
    }
    return offer;
}

} // namespace lrlab
