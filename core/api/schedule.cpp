#include "core/api/lrlab/schedule.h"

#include "core/base/input_error.h"
#include "core/project/own_task.h"
#include "core/project/project_file.h"
#include "core/project/spec_checks.h"

namespace lrlab {

struct Schedule::Values {
    PlanPtr plan;

    explicit Values(Project project) {
        checkSpecs(project);
        plan = makePlan(withoutRunningScript(std::move(project)));
    }

    std::optional<double> at(Channel channel, Step step, std::size_t group) const {
        if (step < 0 || group >= plan->groups.size()) {
            throw std::out_of_range(cat("expected a step from 0 on and a group below ", plan->groups.size(),
                                        ", got step ", step, " and group ", group));
        }
        return plan->value(group, channel, std::min(step, plan->timeline.steps - 1));
    }
};

Schedule::Schedule(std::shared_ptr<const Values> values) : values_(std::move(values)) {}

Schedule Schedule::fromFile(const std::filesystem::path& project) {
    return Schedule(
        concerning(project, [&] { return std::make_shared<Values>(readProject(project).project); }));
}

Schedule Schedule::fromText(const std::string& project) {
    return Schedule(std::make_shared<Values>(parseProject(project).project));
}

std::int64_t Schedule::steps() const { return values_->plan->timeline.steps; }

std::vector<std::string> Schedule::groups() const {
    Strings names;
    std::ranges::transform(values_->plan->groups, std::back_inserter(names), &GroupPlan::name);
    return names;
}

double Schedule::lr(std::int64_t step, std::size_t group) const {
    return values_->at(Channel::Lr, step, group).value_or(0);
}

std::optional<double> Schedule::momentum(std::int64_t step, std::size_t group) const {
    return values_->at(Channel::Momentum, step, group);
}

std::optional<double> Schedule::beta2(std::int64_t step, std::size_t group) const {
    return values_->at(Channel::Beta2, step, group);
}

std::optional<double> Schedule::weightDecay(std::int64_t step, std::size_t group) const {
    return values_->at(Channel::WeightDecay, step, group);
}

} // namespace lrlab
