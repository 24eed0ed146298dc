#include "core/project/group_edits.h"

#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/project/grouping.h"

#include <algorithm>

namespace lrlab {
namespace {

const std::vector<TensorInfo>& modelParameters(const Plan& plan) {
    if (!plan.task) {
        throw InputError("model", "missing; choose a model, whose layers can then be grouped");
    }
    return plan.taskInfo.model.parameters;
}

/// A surface's `x` is a layer and a parameter at once.
std::string layerPattern(const std::string& layer, const std::vector<TensorInfo>& parameters) {
    return std::ranges::find(parameters, layer, &TensorInfo::name) != parameters.end() ? layer : layer + ".*";
}

/// A group of the given layers, trained as the first of them is now.
Group groupOfLayers(const Plan& plan, const std::string& name, const Strings& layers) {
    const std::vector<TensorInfo>& parameters = modelParameters(plan);
    Strings patterns;
    for (const std::string& layer : layers) {
        patterns.push_back(layerPattern(layer, parameters));
    }
    const auto first = std::ranges::find_if(
        parameters, [&](const TensorInfo& one) { return fits(patterns.front(), one.name); });
    const std::vector<Group> groups = effectiveGroups(plan.project);
    Group group = groups[groupOf(first->name, groups).value_or(0)];
    group.name = name;
    group.match = patterns;
    return group;
}

std::string unusedName(const std::vector<Group>& groups, const std::string& wish) {
    std::string name = wish;
    for (int number = 2; std::ranges::find(groups, name, &Group::name) != groups.end(); ++number) {
        name = cat(wish, " ", number);
    }
    return name;
}

} // namespace

Project splitByLayer(const Plan& plan) {
    Project project = plan.project;
    project.groups.clear();
    for (const std::string& layer : layersOf(modelParameters(plan))) {
        project.groups.push_back(groupOfLayers(plan, layer, {layer}));
    }
    return project;
}

Project splitBodyAndHead(const Plan& plan) {
    const Strings layers = layersOf(modelParameters(plan));
    if (layers.size() < 2) {
        throw InputError("model", "it has one layer, so there is no body to split from the head");
    }
    Project project = plan.project;
    project.groups = {groupOfLayers(plan, "body", {layers.begin(), layers.end() - 1}),
                      groupOfLayers(plan, "head", {layers.back()})};
    return project;
}

Project addGroup(const Plan& plan, std::size_t group) {
    Project project = withExplicitGroups(plan.project);
    Group added = project.groups[group];
    const std::vector<TensorInfo>& members = plan.groups[group].parameters;
    const Strings layers = layersOf(members);
    if (!plan.task) {
        added.name = unusedName(project.groups, "group");
        added.match = {added.name + ".*"};
    } else if (members.size() < 2) {
        throw InputError("", cat("group ", quote(added.name),
                                 " has one parameter, so it has none to give to a new group"));
    } else {
        const std::string& taken = layers.size() > 1 ? layers.front() : members.front().name;
        added.name = unusedName(project.groups, taken);
        added.match = {layerPattern(taken, members)};
    }
    if (plan.project.groups.empty()) {
        project.groups.front().name = "rest";
    }
    std::erase(project.groups[group].match, added.match.front());
    project.groups.insert(project.groups.begin() + static_cast<std::ptrdiff_t>(group), added);
    return project;
}

Project removeGroup(const Plan& plan, std::size_t group) {
    Project project = plan.project;
    if (project.groups.size() < 2) {
        throw InputError("", "there must be at least one group");
    }
    // Patterns move to a neighbour, so they keep their place in the order in which they are tried.
    Strings& heir = project.groups[group + 1 < project.groups.size() ? group + 1 : group - 1].match;
    const Strings& patterns = project.groups[group].match;
    heir.insert(group + 1 < project.groups.size() ? heir.begin() : heir.end(), patterns.begin(),
                patterns.end());
    if (std::ranges::find(heir, "*") != heir.end()) {
        heir = {"*"};
    }
    project.groups.erase(project.groups.begin() + static_cast<std::ptrdiff_t>(group));
    if (project.groups.size() == 1) {
        project.groups.front().name = "all";
        project.groups.front().match = {"*"};
    }
    return project;
}

Project withPatterns(const Plan& plan, std::size_t group, const Strings& patterns) {
    Project project = withExplicitGroups(plan.project);
    project.groups[group].match = patterns;
    checkGroups(project.groups);
    if (!plan.task) {
        return project;
    }
    requirePatternsFit(project.groups, plan.taskInfo.model);
    for (std::size_t earlier = 0; earlier < group; ++earlier) {
        std::erase_if(project.groups[earlier].match,
                      [&](const std::string& pattern) { return std::ranges::count(patterns, pattern) > 0; });
    }
    const std::string name = project.groups[group].name;
    const std::vector<Group> fitted = fittedGroups(project.groups, plan.taskInfo.model);
    // A group that is left with nothing is an error for the plan to name, not one to drop in silence.
    if (std::ranges::count(fitted, name, &Group::name) > 0) {
        project.groups = fitted;
    }
    return project;
}

Project withOwnRate(const Plan& plan, std::size_t group, bool own) {
    Project project = withExplicitGroups(plan.project);
    std::optional<Spec>& rate = project.groups[group].curves[Channel::Lr];
    if (own && !rate) {
        const PlannedCurve& shared = plan.rate(group);
        rate = scaledCurve(shared.spec, shared.curve.peak(), plan.peakRate(group));
        project.groups[group].lrScale = 1;
    } else if (!own) {
        if (!project.curves[Channel::Lr]) {
            project.curves[Channel::Lr] = rate;
        }
        rate.reset();
    }
    return project;
}

Project withGroupPeak(const Plan& plan, std::size_t group, double peak) {
    Project project = withExplicitGroups(plan.project);
    Group& edited = project.groups[group];
    const double curvePeak = plan.rate(group).curve.peak();
    if (std::optional<Spec>& rate = edited.curves[Channel::Lr]) {
        rate = scaledCurve(*rate, curvePeak, peak);
        edited.lrScale = 1;
    } else if (curvePeak > 0) {
        edited.lrScale = roundToDigits(peak / curvePeak, 12);
    } else {
        throw InputError("", "the shared rate is 0 at every step, so no multiple of it has a peak");
    }
    return project;
}

std::vector<Group> fittedGroups(std::vector<Group> groups, const ModelLayout& model) {
    if (groups.empty()) {
        return groups;
    }
    const Group last = groups.back();
    std::vector<bool> used(groups.size());
    bool leftOver = false;
    for (const TensorInfo& parameter : model.parameters) {
        if (const auto group = groupOf(parameter.name, groups)) {
            used[*group] = true;
        } else {
            leftOver = true;
        }
    }
    std::vector<Group> kept;
    for (std::size_t i = 0; i < groups.size(); ++i) {
        std::erase_if(groups[i].match, [&](const std::string& pattern) {
            return std::ranges::none_of(model.parameters,
                                        [&](const TensorInfo& one) { return fits(pattern, one.name); });
        });
        if (used[i]) {
            kept.push_back(groups[i]);
        }
    }
    if (leftOver) {
        // It copies the last group's curves because the project may have no rate of its own.
        kept.push_back({.name = unusedName(kept, kept.empty() ? "all" : "rest"),
                        .match = {"*"},
                        .optimizer = last.optimizer,
                        .curves = last.curves});
    }
    return kept;
}

Project withExplicitGroups(Project project) {
    project.groups = effectiveGroups(project);
    return project;
}

} // namespace lrlab
