#include "core/project/run_cost.h"

#include <algorithm>

namespace lrlab {
namespace {

/// In nanoseconds, fitted to the benchmark's models.
double stepCost(const Plan& plan) {
    const ModelLayout& model = plan.taskInfo.model;
    if (const std::optional<double> measured = measuredSeconds(plan, 1)) {
        return 1e9 * *measured;
    }
    if (!plan.task->data) {
        return isScript(plan.project.model) ? std::numeric_limits<double>::infinity() : 1e5;
    }
    const DataInfo& data = plan.taskInfo.data;
    const double parameters = parameterCount(model.parameters);
    // A text's row meets each weight once for each of its places.
    const double uses = data.targets == Targets::NextBytes ? static_cast<double>(data.input.front()) : 1;
    return 1e4 + parameters + rowsPerStep(plan) * (0.07 * uses * parameters + 2 * model.activations);
}

} // namespace

std::optional<double> measuredSeconds(const Plan& plan, Step steps) {
    const std::optional<Description>& described = plan.project.described;
    if (!described || described->secondsPerBatch == 0) {
        return std::nullopt;
    }
    return static_cast<double>(steps) * plan.project.settings.number("accumulate") *
           described->secondsPerBatch;
}

std::optional<double> expectedSeconds(const Plan& plan) {
    const Step steps = plan.timeline.steps;
    const std::optional<double> training = measuredSeconds(plan, steps);
    if (!training) {
        return std::nullopt;
    }
    // A row costs about a third as much to validate as to train on.
    const auto validations =
        static_cast<double>(plan.validateEvery > 0 ? stairCount(steps, plan.validateEvery) : 1);
    const double validated = validations * static_cast<double>(plan.taskInfo.data.validationRows);
    return *training * (1 + validated / 3 / std::max(1.0, static_cast<double>(steps) * rowsPerStep(plan)));
}

bool isQuick(const Plan& plan) {
    if (!plan.task || plan.awaitsDescription) {
        return false;
    }
    const bool elementWise = std::ranges::all_of(plan.groups, [](const GroupPlan& group) {
        return std::ranges::all_of(
            group.stages, [](const Stage& stage) { return stage.kind().traits.reach == Reach::EachWeight; });
    });
    return static_cast<double>(plan.timeline.steps) * stepCost(plan) * (elementWise ? 1 : 20) < 5e9;
}

} // namespace lrlab
