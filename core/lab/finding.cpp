#include "core/lab/finding.h"

#include <algorithm>

#include "core/project/own_task.h"
#include "core/project/same_design.h"

namespace lrlab {

std::string Finding::changeIn(const Plan& plan) const {
    if (!test) {
        return {};
    }
    const PlanPtr& design = test->design;
    if (!sameTask(design->project, plan.project) || fileHasChanged(design->project, plan.project) ||
        startHasChanged(plan, test->startEdition)) {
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
    // A decay that curbs overfitting moves the best rate far.
    const auto decayOf = [](const Plan& of) {
        return variableNamed(of, "weight_decay").value_or(Variable()).value;
    };
    if (suggestion.overfits && decayOf(*design) != decayOf(plan)) {
        return "weight decay";
    }
    const auto optimizer = [](const GroupPlan& group) -> const Spec& {
        return group.stages.front().optimizer;
    };
    return std::ranges::equal(design->groups, plan.groups, {}, optimizer, optimizer) ? "" : "optimizer";
}

} // namespace lrlab
