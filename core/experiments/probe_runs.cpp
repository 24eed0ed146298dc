#include "core/experiments/probe_runs.h"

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

bool canProbe(const Plan& plan, ProbeKind kind) {
    return plan.task && !plan.awaitsDescription && !isScript(plan.project.model) &&
           plan.timeline.steps <= limits::runSteps &&
           (kind != ProbeKind::Boundary ||
            (plan.taskInfo.data.input == Shape{2} && plan.taskInfo.data.targets == Targets::Classes));
}

RunOptions probeOptions(const Plan& plan, ProbeKind kind) {
    trainableTask(plan);
    const Step times = kind == ProbeKind::Boundary ? 100 : 40;
    return {.validate = false,
            .probes = {.every = stairCount(plan.timeline.steps, times),
                       .rows = probedRows(plan),
                       .boundarySide = kind == ProbeKind::Boundary ? 56 : 0,
                       .sliceSide = kind == ProbeKind::Slice ? 25 : 0,
                       .sharpness = kind == ProbeKind::Sharpness}};
}

bool hasFullBatches(const Plan& plan) {
    const Task& task = trainableTask(plan);
    return task.data ? task.data->whole("batch_size") * task.accumulate >= plan.taskInfo.data.trainingRows
                     : !dependsOnSeed(task);
}

} // namespace lrlab
