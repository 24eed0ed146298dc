#include "core/project/combinations.h"

#include "core/base/input_error.h"
#include "core/project/splits.h"

#include <set>

namespace lrlab {
namespace {

void checkMatrices(const Plan& plan, std::size_t index) {
    const GroupPlan& group = plan.groups[index];
    for (std::size_t i = 0; i < group.stages.size(); ++i) {
        const OptimizerKind& kind = group.stages[i].kind();
        if (!kind.traits.onlyMatrices || !group.trainsIn(i)) {
            continue;
        }
        for (const TensorInfo& parameter : group.parameters) {
            if (!isMatrix(parameter)) {
                throw InputError(optimizerPath(plan.project, index, i),
                                 cat(kind.label, " takes only matrices, and group ", quote(group.name),
                                     " has ", parameter.name, ", of shape ", shapeText(parameter.shape),
                                     "; split the matrices from the rest, and choose it for them alone"));
            }
        }
    }
}

/// What keeps `other` from being trained as one with `lead`; empty for nothing.
std::string differenceAt(const Plan& plan, std::size_t lead, std::size_t other, Step step) {
    const Stage& ours = stageAt(plan.groups[lead].stages, step);
    const Stage& theirs = stageAt(plan.groups[other].stages, step);
    const auto differs = [&](Channel channel) {
        return plan.curve(lead, channel)->spec != plan.curve(other, channel)->spec ||
               plan.groups[lead].scale(channel) != plan.groups[other].scale(channel);
    };
    if (ours.optimizer != theirs.optimizer) {
        return &ours.kind() == &theirs.kind() ? "has other options" : "uses " + theirs.kind().label;
    }
    if (ours.heedsRate() && differs(Channel::Lr)) {
        return "has another rate";
    }
    return differs(Channel::WeightDecay) ? "has another weight decay" : "";
}

void checkWholeModelAt(const Plan& plan, Step step) {
    const auto lead = std::ranges::find_if(plan.groups, [&](const GroupPlan& group) {
        return step >= group.thawsAt && stageAt(group.stages, step).takesWholeModel();
    });
    const auto leadIndex = static_cast<std::size_t>(lead - plan.groups.begin());
    for (std::size_t i = 0; lead != plan.groups.end() && i < plan.groups.size(); ++i) {
        const GroupPlan& group = plan.groups[i];
        if (step >= group.thawsAt && group.sparesNorms &&
            plan.curve(i, Channel::WeightDecay)->curve.peak() > 0) {
            throw InputError("spare_norms", cat(stageAt(lead->stages, step).kind().label,
                                                " takes all parameters as one group, with one decay"));
        }
        const std::string difference = step < group.thawsAt ? "" : differenceAt(plan, leadIndex, i, step);
        if (!difference.empty()) {
            const std::string holding =
                group.parameters.empty() ? "" : ", with " + group.parameters[0].name + ",";
            throw InputError(itemPath("groups", i),
                             cat(stageAt(lead->stages, step).kind().label, " (",
                                 stageAt(lead->stages, step).kind().name, ") of group ", quote(lead->name),
                                 " takes all unfrozen parameters as one group, but group ", quote(group.name),
                                 holding, " ", difference, step > 0 ? cat(" at step ", step) : "",
                                 "; merge the groups or freeze one"));
        }
    }
}

} // namespace

void checkCombinations(const Plan& plan) {
    std::set<Step> changes;
    for (std::size_t i = 0; i < plan.groups.size(); ++i) {
        checkMatrices(plan, i);
        changes.insert(plan.groups[i].thawsAt);
        for (const Stage& stage : plan.groups[i].stages) {
            changes.insert(stage.from);
        }
    }
    changes.erase(never);
    for (const Step step : changes) {
        checkWholeModelAt(plan, step);
    }
}

std::string optimizerPath(const Project& project, std::size_t group, std::size_t stage) {
    const bool own = group < project.groups.size() && !project.groups[group].optimizers.empty();
    const std::string path = own ? itemPath("groups", group) + ".optimizer" : "optimizer";
    return optimizersOf(project, group).size() > 1 ? itemPath(path, stage) : path;
}

} // namespace lrlab
