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

double stepsWithValidation(const Plan& plan) {
    const Step steps = plan.timeline.steps;
    return static_cast<double>(steps) +
           static_cast<double>(validationsWithin(plan, steps)) * validationCost(plan);
}

} // namespace

Step validationsWithin(const Plan& plan, Step steps) {
    const Step every = plan.validateEvery > 0 ? plan.validateEvery : plan.timeline.steps;
    return steps >= plan.timeline.steps ? stairCount(plan.timeline.steps, every) : steps / every;
}

double validationCost(const Plan& plan) {
    // A row costs about a third as much to validate as to train on.
    return static_cast<double>(plan.taskInfo.data.validationRows) / 3 / std::max(1.0, rowsPerStep(plan));
}

std::optional<double> measuredSeconds(const Plan& plan, Step steps) {
    const std::optional<Description>& described = plan.project.described;
    if (!described || described->secondsPerBatch == 0) {
        return std::nullopt;
    }
    return static_cast<double>(steps) * plan.project.settings.number("accumulate") *
           described->secondsPerBatch;
}

std::optional<double> expectedSeconds(const Plan& plan) {
    const std::optional<double> step = measuredSeconds(plan, 1);
    return step ? std::optional(*step * stepsWithValidation(plan)) : std::nullopt;
}

bool isQuick(const Plan& plan) {
    if (!plan.task || plan.awaitsDescription) {
        return false;
    }
    const bool elementWise = std::ranges::all_of(plan.groups, [](const GroupPlan& group) {
        return std::ranges::all_of(
            group.stages, [](const Stage& stage) { return stage.kind().traits.reach == Reach::EachWeight; });
    });
    return (stepsWithValidation(plan) + static_cast<double>(elementWise ? 0 : 19 * plan.timeline.steps)) *
               stepCost(plan) <
           5e9;
}

} // namespace lrlab
