#include "core/project/regrouping.h"

#include "core/base/input_error.h"
#include "core/project/grouping.h"
#include "core/project/patterns.h"

#include <algorithm>

namespace lrlab {
namespace {

std::vector<FilledGroup> filledGroups(const Plan& plan) {
    std::vector<FilledGroup> filled;
    for (const Group& group : effectiveGroups(plan.project)) {
        filled.push_back({group, namesOf(plan.groups[filled.size()].parameters)});
    }
    return filled;
}

void renameLoneGroup(Project& project) {
    if (project.groups.size() == 1) {
        project.groups.front().name = "all";
        project.groups.front().match = {"*"};
    }
}

void takeAway(std::vector<FilledGroup>& filled, Strings parameters) {
    std::ranges::sort(parameters);
    for (FilledGroup& one : filled) {
        std::erase_if(one.parameters,
                      [&](const std::string& name) { return std::ranges::binary_search(parameters, name); });
    }
}

/// `heirs` maps each group that goes to the one that takes its parameters.
Project handedOver(const Plan& plan, const std::map<std::size_t, std::size_t>& heirs) {
    std::vector<FilledGroup> filled = filledGroups(plan);
    for (const auto& [leaving, heir] : heirs) {
        FilledGroup& taker = filled[heir];
        const FilledGroup& giver = filled[leaving];
        Strings& patterns = taker.group.match;
        patterns.insert(leaving < heir ? patterns.begin() : patterns.end(), giver.group.match.begin(),
                        giver.group.match.end());
        std::ranges::stable_partition(patterns, [](const std::string& pattern) { return pattern == "*"; });
        taker.parameters.insert(taker.parameters.end(), giver.parameters.begin(), giver.parameters.end());
    }
    std::size_t gone = 0;
    for (const auto& entry : heirs) {
        filled.erase(filled.begin() + static_cast<std::ptrdiff_t>(entry.first - gone++));
    }
    Project project = plan.taskInfo.model.parameters.empty() ? plan.project : regrouped(plan, filled);
    if (plan.taskInfo.model.parameters.empty()) {
        project.groups.clear();
        std::ranges::transform(filled, std::back_inserter(project.groups), &FilledGroup::group);
    }
    renameLoneGroup(project);
    return withoutIdleLayerDecay(std::move(project));
}

} // namespace

Project moveParameters(const Plan& plan, const Strings& parameters, std::size_t group) {
    std::vector<FilledGroup> filled = filledGroups(plan);
    takeAway(filled, parameters);
    filled[group].parameters.insert(filled[group].parameters.end(), parameters.begin(), parameters.end());
    return regrouped(plan, std::move(filled));
}

Project moveToNewGroup(const Plan& plan, const Strings& parameters) {
    std::vector<FilledGroup> filled = filledGroups(plan);
    const std::vector<Group> groups = effectiveGroups(plan.project);
    const std::size_t source = groupOf(parameters.front(), groups).value_or(0);
    const std::string layer = layerOf(parameters.front());
    const bool oneLayer =
        std::ranges::all_of(parameters, [&](const std::string& name) { return layerOf(name) == layer; });
    const bool wholeLayer =
        std::ssize(parameters) == std::ranges::count(modelParameters(plan), layer,
                                                     [](const TensorInfo& one) { return layerOf(one.name); });
    FilledGroup added{groups[source], parameters};
    added.group.name = unusedName(groups, oneLayer ? (wholeLayer ? layer : parameters.front()) : "group");
    added.group.match.clear();
    if (groups.size() == 1 && groups.front().name == "all") {
        filled.front().group.name = "rest";
    }
    takeAway(filled, parameters);
    const Strings all = namesOf(modelParameters(plan));
    const Strings& left = filled[source].parameters;
    const bool deeper =
        !left.empty() && std::ranges::find(all, left.back()) < std::ranges::find(all, parameters.front());
    filled.insert(filled.begin() + static_cast<std::ptrdiff_t>(source + (deeper ? 1 : 0)), added);
    return regrouped(plan, std::move(filled));
}

Project addGroup(const Plan& plan, std::size_t group) {
    const std::vector<TensorInfo>& members = plan.groups[group].parameters;
    if (plan.taskInfo.model.parameters.empty()) {
        Project project = withExplicitGroups(plan.project);
        Group added = project.groups[group];
        added.name = unusedName(project.groups, "group");
        added.match = {added.name + ".*"};
        project.groups.front().name = plan.project.groups.empty() ? "rest" : project.groups.front().name;
        project.groups.insert(project.groups.begin() + static_cast<std::ptrdiff_t>(group), added);
        return project;
    }
    if (members.size() < 2) {
        throw InputError("", cat("group ", quote(plan.groups[group].name),
                                 " has one parameter, so it has none to give to a new group"));
    }
    Strings taken = namesOf(members);
    std::erase_if(taken,
                  [&](const std::string& name) { return layerOf(name) != layerOf(members.front().name); });
    taken.resize(taken.size() == members.size() ? 1 : taken.size());
    return moveToNewGroup(plan, taken);
}

Project mergeGroups(const Plan& plan, const GroupIndices& groups) {
    if (groups.size() < 2) {
        throw InputError("", "select two or more groups to merge");
    }
    std::map<std::size_t, std::size_t> heirs;
    for (std::size_t i = 1; i < groups.size(); ++i) {
        heirs[groups[i]] = groups.front();
    }
    return handedOver(plan, heirs);
}

Project removeGroups(const Plan& plan, const GroupIndices& groups) {
    GroupIndices staying;
    for (std::size_t i = 0; i < plan.groups.size(); ++i) {
        if (std::ranges::count(groups, i) == 0) {
            staying.push_back(i);
        }
    }
    if (staying.empty()) {
        throw InputError("", "there must be at least one group");
    }
    std::map<std::size_t, std::size_t> heirs;
    for (const std::size_t group : groups) {
        heirs[group] = *std::min(std::ranges::upper_bound(staying, group), staying.end() - 1);
    }
    return handedOver(plan, heirs);
}

Project withPatterns(const Plan& plan, std::size_t group, const Strings& patterns) {
    Project project = withExplicitGroups(plan.project);
    project.groups[group].match = patterns;
    checkGroups(project.groups);
    if (plan.taskInfo.model.parameters.empty()) {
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
                        .optimizers = last.optimizers,
                        .curves = last.curves});
    }
    return kept;
}

} // namespace lrlab
