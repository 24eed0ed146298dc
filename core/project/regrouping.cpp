#include "core/project/regrouping.h"

#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/project/grouping.h"
#include "core/project/patterns.h"

#include <algorithm>

namespace lrlab {
namespace {

const std::vector<TensorInfo>& modelParameters(const Plan& plan) {
    if (!plan.task) {
        throw InputError("model", "missing; choose a model, whose layers can then be grouped");
    }
    return plan.taskInfo.model.parameters;
}

std::string unusedName(const std::vector<Group>& groups, const std::string& wish) {
    std::string name = wish;
    for (int number = 2; std::ranges::find(groups, name, &Group::name) != groups.end(); ++number) {
        name = cat(wish, " ", number);
    }
    return name;
}

std::vector<FilledGroup> filledGroups(const Plan& plan) {
    std::vector<FilledGroup> filled;
    for (const Group& group : effectiveGroups(plan.project)) {
        filled.push_back({group, namesOf(plan.groups[filled.size()].parameters)});
    }
    return filled;
}

Project regrouped(const Plan& plan, std::vector<FilledGroup> filled) {
    Project project = plan.project;
    project.groups.clear();
    for (Group& group : withFittingPatterns(std::move(filled), plan.taskInfo.model)) {
        group.name = unusedName(project.groups, group.name);
        project.groups.push_back(std::move(group));
    }
    return project;
}

void renameLoneGroup(Project& project) {
    if (project.groups.size() == 1) {
        project.groups.front().name = "all";
        project.groups.front().match = {"*"};
    }
}

/// How the group is trained, without what it holds.
Group settingsOf(Group group) {
    group.name.clear();
    group.match.clear();
    return group;
}

/// One group of the layers, with the settings that all their parameters share. It inherits the others.
FilledGroup joinedLayers(const Plan& plan, const std::string& name, const Strings& layers) {
    const std::vector<Group> groups = effectiveGroups(plan.project);
    FilledGroup joined;
    Group& kept = joined.group;
    for (const TensorInfo& parameter : modelParameters(plan)) {
        if (std::ranges::count(layers, layerOf(parameter.name)) == 0) {
            continue;
        }
        const Group& source = groups[groupOf(parameter.name, groups).value_or(0)];
        kept = joined.parameters.empty() ? settingsOf(source) : kept;
        kept.optimizers = kept.optimizers == source.optimizers ? kept.optimizers : Optimizers();
        kept.lrScale = kept.lrScale == source.lrScale ? kept.lrScale : 1;
        kept.frozen = kept.frozen && source.frozen && kept.thaw == source.thaw;
        kept.thaw = kept.frozen ? kept.thaw : std::nullopt;
        for (const Channel channel : allChannels) {
            if (kept.curves[channel] != source.curves[channel] &&
                (channel != Channel::Lr || plan.project.curves[channel])) {
                kept.curves[channel].reset();
            }
        }
        joined.parameters.push_back(parameter.name);
    }
    kept.name = name;
    return joined;
}

/// How to part some of each group's parameters from the others.
struct Parting {
    bool (*isParted)(const TensorInfo&);
    const char* name;
    /// For what is left of the one group that a project starts with.
    const char* restName;
    Strings shortPatterns;
    bool withoutDecay = false;
};

Project splitEach(const Plan& plan, const Parting& parting, const GroupIndices& only = {}) {
    if (std::ranges::all_of(modelParameters(plan), parting.isParted) ||
        std::ranges::none_of(modelParameters(plan), parting.isParted)) {
        throw InputError("model", "its parameters are all of one sort, so there is nothing to split");
    }
    const bool alone = plan.groups.size() == 1;
    std::vector<FilledGroup> filled;
    const std::vector<Group> groups = effectiveGroups(plan.project);
    for (std::size_t i = 0; i < groups.size(); ++i) {
        FilledGroup parted{groups[i], {}};
        FilledGroup rest = parted;
        const bool chosen = only.empty() || std::ranges::binary_search(only, i);
        for (const TensorInfo& parameter : plan.groups[i].parameters) {
            (chosen && parting.isParted(parameter) ? parted : rest).parameters.push_back(parameter.name);
        }
        if (!rest.parameters.empty()) {
            parted.group.name = alone ? parting.name : cat(groups[i].name, " ", parting.name);
            parted.group.match = alone ? parting.shortPatterns : Strings();
            rest.group.name = alone && groups[i].name == "all" ? parting.restName : groups[i].name;
        }
        if (parting.withoutDecay) {
            parted.group.curves[Channel::WeightDecay] = constantCurve(0);
        }
        filled.insert(filled.end(), {parted, rest});
    }
    return regrouped(plan, std::move(filled));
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
    for (auto entry = heirs.rbegin(); entry != heirs.rend(); ++entry) {
        filled.erase(filled.begin() + static_cast<std::ptrdiff_t>(entry->first));
    }
    Project project = plan.task ? regrouped(plan, filled) : plan.project;
    if (!plan.task) {
        project.groups.clear();
        std::ranges::transform(filled, std::back_inserter(project.groups), &FilledGroup::group);
    }
    renameLoneGroup(project);
    return project;
}

} // namespace

Project splitByLayer(const Plan& plan) {
    const std::vector<Group> groups = effectiveGroups(plan.project);
    std::vector<FilledGroup> filled;
    for (const TensorInfo& parameter : modelParameters(plan)) {
        Group group = settingsOf(groups[groupOf(parameter.name, groups).value_or(0)]);
        const std::string layer = layerOf(parameter.name);
        const bool sameLayer = !filled.empty() && layerOf(filled.back().parameters.front()) == layer;
        if (!sameLayer || settingsOf(filled.back().group) != group) {
            // A layer whose parameters are trained differently stays in parts, named for them.
            group.name = sameLayer ? parameter.name : layer;
            if (sameLayer) {
                filled.back().group.name = filled.back().parameters.front();
            }
            filled.push_back({group, {}});
        }
        filled.back().parameters.push_back(parameter.name);
    }
    return regrouped(plan, std::move(filled));
}

Project splitBodyAndHead(const Plan& plan) {
    const Strings layers = layersOf(modelParameters(plan));
    if (layers.size() < 2) {
        throw InputError("model", "it has one layer, so there is no body to split from the head");
    }
    return regrouped(plan, {joinedLayers(plan, "body", {layers.begin(), layers.end() - 1}),
                            joinedLayers(plan, "head", {layers.back()})});
}

Project splitOffNoDecay(const Plan& plan) {
    return splitEach(plan, {[](const TensorInfo& one) { return one.shape.size() < 2; },
                            "no decay",
                            "weights",
                            {"*.bias", "bn*"},
                            true});
}

Project splitOffMatrices(const Plan& plan, const GroupIndices& only) {
    return splitEach(
        plan,
        {[](const TensorInfo& one) { return one.shape.size() == 2; }, "matrices", "rest", {"fc*.weight"}},
        only);
}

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
    if (!plan.task) {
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
