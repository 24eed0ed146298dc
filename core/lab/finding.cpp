#include "core/lab/finding.h"

#include <algorithm>

namespace lrlab {

std::string Finding::changeIn(const Plan& plan) const {
    if (!design) {
        return {};
    }
    if (design->project.data != plan.project.data || design->project.model != plan.project.model ||
        design->taskInfo.data.edition != plan.taskInfo.data.edition) {
        return "task";
    }
    if (design->timeline.steps != plan.timeline.steps) {
        return "length";
    }
    const auto alike = [this](const GroupPlan& x, const GroupPlan& y) {
        return x.match == y.match && (x.lrScale == y.lrScale || variable != "lr") && x.thawsAt == y.thawsAt;
    };
    if (!std::ranges::equal(design->groups, plan.groups, alike)) {
        return "grouping";
    }
    const auto optimizer = [](const GroupPlan& group) -> const Spec& {
        return group.stages.front().optimizer;
    };
    return std::ranges::equal(design->groups, plan.groups, {}, optimizer, optimizer) ? "" : "optimizer";
}

} // namespace lrlab
