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
        return isScript(plan.project.model) ? std::numeric_limits<double>::infinity() : 4e4;
    }
    const DataInfo& data = plan.taskInfo.data;
    const double parameters = parameterCount(model.parameters);
    // A text's row meets each weight once for each of its places.
    const double uses = data.targets == Targets::NextBytes ? static_cast<double>(data.input.front()) : 1;
    return 4e3 + 0.4 * parameters + rowsPerStep(plan) * (0.028 * uses * parameters + 0.8 * model.activations);
}

/// The work of a step, counted in steps of an optimizer that updates each weight by itself.
double optimizerCost(const Plan& plan) {
    double cost = 1;
    for (const GroupPlan& group : plan.groups) {
        for (const Stage& stage : group.stages) {
            cost = std::max(cost, stage.kind().traits.cost);
        }
    }
    return cost;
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
    const double passes = plan.project.settings.find("ema") ? 2 : 1;
    return passes * static_cast<double>(plan.taskInfo.data.validationRows) / 3 /
           std::max(1.0, rowsPerStep(plan));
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
    const double steps =
        stepsWithValidation(plan) + (optimizerCost(plan) - 1) * static_cast<double>(plan.timeline.steps);
    // A count of the work may be off by more than a timing.
    return steps * stepCost(plan) < (measuredSeconds(plan, 1) ? 5e9 : 2e9);
}

double trialSeconds(const Plan& plan, Step steps) {
    const double ofValidation =
        validationCost(plan) / static_cast<double>(std::min<Step>(plan.timeline.steps, 1000));
    return static_cast<double>(steps) * (optimizerCost(plan) + ofValidation) * stepCost(plan) / 1e9;
}

Step stepsWorth(const Plan& plan, double seconds) {
    return isScript(plan.project.model)
               ? 0
               : static_cast<Step>(roundToDigits(seconds / trialSeconds(plan, 1), 2));
}

} // namespace lrlab
