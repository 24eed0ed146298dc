#include "core/store/resuming.h"

#include "core/base/input_error.h"
#include "core/data/edition.h"
#include "core/data/first_reading.h"
#include "core/project/combinations.h"
#include "core/project/own_task.h"
#include "core/project/run_cost.h"

#include <set>

namespace lrlab {
namespace {

bool isOfFirstFormat(const CheckpointHeader& header) { return header.data.outputsEdition.empty(); }

/// Returns why the run will be inexact, if its data has changed in a way that the weights can follow.
std::string checkData(const Plan& plan, const CheckpointHeader& saved) {
    constexpr const char* remedy = "; to train its weights on other data, name them in model.weights";
    const std::optional<Spec>& data = trainableTask(plan).data;
    const std::string rows = data ? rowsText(*data) : "no data";
    const bool isSpelledOut =
        data && isOfFirstFormat(saved) &&
        rowsText(withoutFirstReading(*data)) == replaceAll(saved.rows, " with scale_target false", "");
    if (rows != saved.rows && !isSpelledOut) {
        throw InputError("data",
                         cat("the checkpoint is of a run on ", saved.rows, ", not on ", rows, remedy));
    }
    const DataInfo& now = plan.taskInfo.data;
    const std::optional<Spec> subject = subjectOf(plan.project);
    const std::string name = subject ? fileNameOf(*subject) : "";
    const auto differs = [&](auto edition) {
        return !(now.*edition).empty() && !(saved.data.*edition).empty() &&
               now.*edition != saved.data.*edition;
    };
    if (differs(&DataInfo::inputsEdition)) {
        throw InputError(
            "data", cat("the columns of ", name,
                        " are not the checkpoint's: they have other names, another order or other categories",
                        remedy));
    }
    if (differs(&DataInfo::outputsEdition)) {
        throw InputError(
            "data", cat(name, now.targets == Targets::Classes ? " has other classes" : " has another target",
                        " than the checkpoint had", remedy));
    }
    return hasChanged(saved.data.edition, now.edition) ? cat(name, " has changed since step ", saved.step)
                                                       : "";
}

} // namespace

Project readingAsCheckpoint(Project project, const CheckpointHeader& saved) {
    if (project.data && (isOfFirstFormat(saved) || rowsText(withFirstReading(*project.data)) == saved.rows)) {
        project.data = withFirstReading(*project.data);
    }
    return project;
}

bool owesValidation(const Plan& plan, const SavedRun& saved) {
    const Step step = saved.header.step;
    return step > 0 && step <= plan.timeline.steps && plan.taskInfo.data.validationRows > 0 &&
           validationsWithin(plan, step) > validationsWithin(plan, step - 1) &&
           !saved.rows.series(metric::validationLoss).at(step - 1);
}

ResumingNotes checkResuming(const Plan& plan, const SavedRun& run) {
    const CheckpointHeader& saved = run.header;
    std::set<std::string> tensors;
    for (const auto& [key, tensor] : parseCheckpoint(run.checkpoint).tensors) {
        // Format 1 named parameters with their wrappers.
        tensors.insert({key, replaceAll(replaceAll(key, "_orig_mod.", ""), "/module.", "/")});
    }
    const CheckpointHeader planned = checkpointHeader(trainableTask(plan), {}, saved.step);
    const std::string inexact = checkData(plan, saved);
    if (plan.timeline.steps <= saved.step && !owesValidation(plan, run)) {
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
    const auto isAveraged = [](const std::string& key) { return key.starts_with(averagePrefix); };
    if (plan.task->ema && saved.step > 0 && std::ranges::none_of(tensors, isAveraged)) {
        notices.emplace_back("ema: the checkpoint has no average of the weights, so that starts here");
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
    return {notices, inexact.empty() ? run.inexact : inexact};
}

} // namespace lrlab
