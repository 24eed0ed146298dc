#include "core/project/first_difference.h"

#include <algorithm>

namespace lrlab {
namespace {

Step firstValidated(const Plan& plan) { return plan.validateEvery > 0 ? plan.validateEvery - 1 : never; }

Step firstOtherStage(const Stages& a, const Stages& b) {
    const auto [one, other] = std::ranges::mismatch(a, b);
    return std::min(one == a.end() ? never : one->from, other == b.end() ? never : other->from);
}

/// Whether a curve is the same in both plans by its definition, which spares visiting its steps.
bool definedAlike(const Plan& a, const PlannedCurve& one, const Plan& b, const PlannedCurve& other) {
    return one.given && other.given && a.timeline == b.timeline && one.spec == other.spec &&
           one.rate.has_value() == other.rate.has_value() &&
           (!one.rate || a.curves[*one.rate].spec == b.curves[*other.rate].spec);
}

/// `end` when there is none before it.
Step firstOtherValue(const Plan& a, const Plan& b, std::size_t group, Channel channel, Step end) {
    const PlannedCurve* one = a.curve(group, channel);
    const PlannedCurve* other = b.curve(group, channel);
    const double oneScale = a.groups[group].scale(channel);
    const double otherScale = b.groups[group].scale(channel);
    // A channel that one of them lacks is not in use until their optimizers differ.
    if (!one || !other || (oneScale == otherScale && definedAlike(a, *one, b, *other))) {
        return end;
    }
    for (Step step = a.groups[group].thawsAt; step < end; ++step) {
        if (one->curve.at(step) * oneScale != other->curve.at(step) * otherScale) {
            return step;
        }
    }
    return end;
}

} // namespace

Step firstDifference(const Plan& a, const Plan& b, Step horizon) {
    const auto sameMembers = [](const GroupPlan& one, const GroupPlan& other) {
        return one.sparesNorms == other.sparesNorms &&
               std::ranges::equal(one.parameters, other.parameters, {}, &TensorInfo::name, &TensorInfo::name);
    };
    if (a.task != b.task || !std::ranges::equal(a.groups, b.groups, sameMembers)) {
        return 0;
    }
    // A run validates after its last step.
    Step first =
        a.timeline.steps == b.timeline.steps ? never : std::min(a.timeline.steps, b.timeline.steps) - 1;
    if (a.validateEvery != b.validateEvery) {
        first = std::min({first, firstValidated(a), firstValidated(b)});
    }
    for (std::size_t group = 0; group < a.groups.size(); ++group) {
        const GroupPlan& one = a.groups[group];
        const GroupPlan& other = b.groups[group];
        first = std::min({first, one.thawsAt == other.thawsAt ? never : std::min(one.thawsAt, other.thawsAt),
                          firstOtherStage(one.stages, other.stages)});
    }
    const Step end = std::min({first, horizon, a.timeline.steps});
    Step ofValues = end;
    for (std::size_t group = 0; group < a.groups.size(); ++group) {
        for (const Channel channel : allChannels) {
            ofValues = firstOtherValue(a, b, group, channel, ofValues);
        }
    }
    return ofValues < end ? ofValues : first;
}

} // namespace lrlab
