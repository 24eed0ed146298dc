#include "core/project/edits.h"

#include "core/curves/curves.h"
#include "core/project/grouping.h"
#include "core/project/own_task.h"
#include "core/project/patterns.h"
#include "core/project/regrouping.h"

#include <algorithm>

namespace lrlab {
namespace {

/// Epochs lose their meaning with the data, so their length in steps is written down.
void dropData(Project& project, const Plan& plan) {
    if ((project.data || isScript(plan.project.model)) && plan.timeline.stepsPerEpoch) {
        project.settings =
            project.settings.with("steps_per_epoch", static_cast<double>(*plan.timeline.stepsPerEpoch));
        project.length = Duration::ofSteps(plan.timeline.steps);
    }
    project.data.reset();
}

void setData(Project& project, Spec data) {
    project.data = std::move(data);
    project.settings = project.settings.with("steps_per_epoch", std::nullopt);
}

} // namespace

Project starterProject() {
    Project project;
    project.data = Spec(findKind(dataSources(), "fashion-mnist"), {{"batch_size", 64.0}});
    project.model = Spec(findKind(modelKinds(), "mlp"), {{"hidden", Numbers{64, 32}}});
    project.length = Duration::of(1, Duration::Unit::Epochs).value_or(Duration());
    project.settings = project.settings.with("validate_every", Duration::parse("25%"));
    project.optimizers = {Spec(findKind(optimizerKinds(), "adamw"))};
    project.curves[Channel::Lr] = Spec(findKind(curveKinds(), "one_cycle"), {{"peak", 6e-3}});
    project.curves[Channel::Momentum] = Spec(findKind(curveKinds(), "mirror"));
    return project;
}

Project starterSchedule() {
    Project project;
    project.length = Duration::ofSteps(100'000);
    project.optimizers = {Spec(findKind(optimizerKinds(), "adamw"))};
    project.curves[Channel::Lr] =
        Spec(findKind(curveKinds(), "cosine"), {{"peak", 1e-3}, {"warmup", Duration::ofSteps(5000)}});
    return project;
}

Project withCurve(Project project, std::size_t group, Channel channel, Spec curve) {
    const bool own = !project.groups.empty() && project.groups[group].curves[channel];
    (own ? project.groups[group].curves : project.curves)[channel] = std::move(curve);
    return project;
}

Project withModel(const Plan& plan, std::optional<Spec> model) {
    Project project = plan.project;
    project.model = std::move(model);
    if (!project.model) {
        if (isScript(plan.project.model)) {
            dropData(project, plan);
        }
        return withoutIdleLayerDecay(std::move(project));
    }
    checkSpec(*project.model, "model");
    if (isScript(project.model)) {
        project.data.reset();
    } else if (!modelKind(*project.model).needsData) {
        dropData(project, plan);
    } else if (!project.data) {
        setData(project, Spec(*dataSources().front()));
    }
    if (subjectOf(project) != subjectOf(plan.project)) {
        project.described = Description();
    }
    const Task task{relocated(project, {}).data, *project.model};
    if (const ModelLayout layout = describeTask(task, project.described).model; !layout.parameters.empty()) {
        project.groups = fittedGroups(std::move(project.groups), layout);
        if (plan.task && namesOf(layout.parameters) != namesOf(plan.taskInfo.model.parameters)) {
            return withoutDepths(std::move(project));
        }
    }
    return project;
}

Project withData(const Plan& plan, std::optional<Spec> data) {
    Project project = plan.project;
    if (data) {
        setData(project, std::move(*data));
    } else {
        dropData(project, plan);
    }
    if (subjectOf(project) != subjectOf(plan.project)) {
        project.described = Description();
    }
    // A model of text reads nothing else.
    if (project.data && project.model && plan.taskInfo.data.targets == Targets::NextBytes &&
        !subjectOf(project)) {
        Plan changed = plan;
        changed.project = std::move(project);
        return withModel(changed, Spec(*modelKinds().front()));
    }
    return project;
}

GroupIndices trainedGroups(const Plan& plan) {
    GroupIndices groups;
    for (std::size_t group = 0; group < plan.groups.size(); ++group) {
        if (plan.groups[group].thawsAt != never) {
            groups.push_back(group);
        }
    }
    return groups;
}

double appliedPeak(const Plan& plan, std::size_t group) {
    return plan.groups[group].thawsAt == never ? 0 : plan.peakRate(group);
}

std::size_t fastestGroup(const Plan& plan) {
    std::size_t highest = 0;
    for (std::size_t group = 1; group < plan.groups.size(); ++group) {
        highest = appliedPeak(plan, group) > appliedPeak(plan, highest) ? group : highest;
    }
    return highest;
}

double designPeak(const Plan& plan) {
    double highest = 0;
    for (std::size_t i = 0; i < plan.groups.size(); ++i) {
        if (plan.groups[i].thawsAt == never) {
            continue;
        }
        if (plan.project.groups.empty() || !plan.project.groups[i].curves[Channel::Lr]) {
            return plan.rate(i).peak();
        }
        highest = std::max(highest, plan.peakRate(i));
    }
    return highest;
}

Project withDesignPeak(const Plan& plan, double peak) {
    const double old = designPeak(plan);
    Project project = plan.project;
    const auto scale = [&](std::optional<Spec>& rate) {
        if (rate) {
            rate = scaledCurve(*rate, old, peak);
        }
    };
    scale(project.curves[Channel::Lr]);
    for (Group& group : project.groups) {
        scale(group.curves[Channel::Lr]);
    }
    return project;
}

} // namespace lrlab
