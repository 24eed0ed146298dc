#include "core/store/resuming.h"

#include "core/base/input_error.h"
#include "core/project/combinations.h"
#include "core/store/checkpoint.h"

namespace lrlab {

Strings checkResuming(const Plan& plan, std::string_view checkpoint) {
    const Checkpoint parsed = parseCheckpoint(checkpoint);
    const CheckpointHeader& saved = parsed.header;
    const StoredTensors& tensors = parsed.tensors;
    const CheckpointHeader planned = checkpointHeader(trainableTask(plan), saved.step);
    if (planned.rows != saved.rows) {
        throw InputError("data", cat("the checkpoint is of a run on ", saved.rows, ", not on ", planned.rows,
                                     "; to train its weights on other data, name them in model.weights"));
    }
    if (plan.timeline.steps <= saved.step) {
        throw InputError(lengthKey(plan.project),
                         cat("the checkpoint is after ", counted(saved.step, "step"), " and the project has ",
                             grouped(plan.timeline.steps), ", so none is left to take"));
    }
    Strings notices;
    if (planned.batching != saved.batching) {
        notices.push_back(cat("data: the batches change, from ", saved.batching, " to ", planned.batching));
    }
    for (std::size_t i = 0; i < plan.groups.size(); ++i) {
        const GroupPlan& group = plan.groups[i];
        const Stage& stage = stageAt(group.stages, saved.step);
        const auto fresh = std::ranges::find_if(group.parameters, [&](const TensorInfo& one) {
            return !tensors.contains(optimizerKey(one.name, stage.kind(), countsSlot));
        });
        if (std::max(stage.from, group.thawsAt) < saved.step && fresh != group.parameters.end()) {
            notices.push_back(
                cat(optimizerPath(plan.project, i, static_cast<std::size_t>(&stage - group.stages.data())),
                    ": the checkpoint has no ", stage.kind().name, " state for ", fresh->name, " of group ",
                    quote(group.name), ", so that starts afresh"));
        }
    }
    const auto keeps = [&](const GroupPlan& group) { return group.thawsAt < saved.step; };
    const auto lead = std::ranges::find_if(plan.groups, keeps);
    if (lead != plan.groups.end() && stageAt(lead->stages, saved.step).takesWholeModel()) {
        const Kind& kind = stageAt(lead->stages, saved.step).kind();
        for (const GroupPlan& group : plan.groups) {
            if (!keeps(group) &&
                tensors.contains(optimizerKey(group.parameters.front().name, kind, countsSlot))) {
                notices.push_back(cat("groups: ", kind.name, " starts afresh, since group ",
                                      quote(group.name), " is now frozen"));
            }
        }
    }
    return notices;
}

} // namespace lrlab
