#include "core/experiments/surveys.h"

namespace lrlab {
namespace {

std::int64_t probedRows(const Plan& plan) {
    if (!plan.task->data) {
        return 0;
    }
    const TaskInfo& info = plan.taskInfo;
    const double rowCost = parameterCount(info.model.parameters) + 50 * info.model.activations;
    const auto affordable = static_cast<std::int64_t>(std::clamp(3e7 / rowCost, 128.0, 4096.0));
    return hasFullBatches(plan) ? info.data.trainingRows : std::min(affordable, info.data.trainingRows);
}

} // namespace

bool canSurvey(const Plan& plan, Survey survey) {
    return plan.task && !plan.awaitsDescription && !isScript(plan.project.model) &&
           plan.timeline.steps <= limits::runSteps &&
           (survey != Survey::Boundary ||
            (plan.taskInfo.data.input == Shape{2} && plan.taskInfo.data.targets == Targets::Classes));
}

RunOptions surveyOptions(const Plan& plan, Survey survey) {
    trainableTask(plan);
    const Step times = survey == Survey::Boundary ? 100 : 40;
    return {.validate = false,
            .probes = {.every = stairCount(plan.timeline.steps, times),
                       .rows = probedRows(plan),
                       .boundarySide = survey == Survey::Boundary ? 56 : 0,
                       .sliceSide = survey == Survey::Slice ? 25 : 0,
                       .sharpness = survey == Survey::Sharpness}};
}

bool hasFullBatches(const Plan& plan) {
    const Task& task = trainableTask(plan);
    return task.data ? task.data->whole("batch_size") * task.accumulate >= plan.taskInfo.data.trainingRows
                     : !dependsOnSeed(task);
}

} // namespace lrlab
