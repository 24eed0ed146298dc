#include "core/project/try_out.h"

#include "core/project/regrouping.h"
#include "core/project/resizing.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

constexpr Step longestSmallTask = 5000;
constexpr Step tryOutSteps = 1000;

/// The first layer goes to the first group and the last to the last. Groups that get none are dropped.
std::vector<Group> dealtLayers(std::vector<Group> groups, const ModelLayout& model) {
    Strings layers;
    for (const TensorInfo& parameter : model.parameters) {
        layers.push_back(layerOf(parameter.name));
    }
    layers.erase(std::unique(layers.begin(), layers.end()), layers.end());
    for (Group& group : groups) {
        group.match.clear();
    }
    const auto last = static_cast<double>(groups.size() - 1);
    for (const TensorInfo& parameter : model.parameters) {
        const Step depth = std::ranges::find(layers, layerOf(parameter.name)) - layers.begin();
        const Step fromTop = std::ssize(layers) - 1 - depth;
        const double place = evenlySpaced(last, 0, std::ssize(layers), fromTop);
        groups[static_cast<std::size_t>(place)].match.push_back(parameter.name);
    }
    std::erase_if(groups, [](const Group& group) { return group.match.empty(); });
    return groups;
}

} // namespace

bool isSmallTask(const Plan& plan) {
    return plan.task && !plan.awaitsDescription && plan.timeline.steps <= longestSmallTask;
}

TryOut tryOutOf(const Plan& design, const Plan& smallTask) {
    Project project = design.project;
    if (design.task) {
        project.length = Duration::ofSteps(std::min(tryOutSteps, design.timeline.steps));
        project.settings = project.settings.with("validate_every", Duration::parse("10%"));
        return {makePlan(keepingShape(design, std::move(project)))};
    }
    const Project& task = smallTask.project;
    project.data = task.data;
    project.model = task.model;
    project.described = task.described;
    project.length = task.length;
    project.folder = task.folder;
    project.settings = task.settings;
    for (const char* name : {"clip_norm", "ema", "spare_norms", "layer_decay"}) {
        const Spec::Values& given = design.project.settings.given();
        project.settings =
            project.settings.with(name, given.contains(name) ? std::optional(given.at(name)) : std::nullopt);
    }
    project = keepingShape(design, std::move(project));

    const std::vector<Group> fitted = fittedGroups(project.groups, smallTask.taskInfo.model);
    const bool fits = std::ranges::equal(fitted, project.groups, {}, &Group::name, &Group::name);
    project.groups = fits ? fitted : dealtLayers(project.groups, smallTask.taskInfo.model);
    return {makePlan(std::move(project)), !fits};
}

} // namespace lrlab
