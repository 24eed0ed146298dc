#include "core/project/patterns.h"

#include "core/base/input_error.h"
#include "core/project/grouping.h"

#include <algorithm>
#include <set>
#include <utility>

namespace lrlab {
namespace {

std::vector<Group> withFittingPatterns(std::vector<FilledGroup> groups, const ModelLayout& model) {
    std::erase_if(groups, [](const FilledGroup& filled) { return filled.parameters.empty(); });
    // What earlier groups have not taken.
    std::set<std::string> free;
    for (const TensorInfo& parameter : model.parameters) {
        free.insert(parameter.name);
    }
    std::vector<Group> result;
    for (FilledGroup& filled : groups) {
        const std::set<std::string> wanted(filled.parameters.begin(), filled.parameters.end());
        Strings candidates = std::exchange(filled.group.match, {});
        for (const TensorInfo& parameter : model.parameters) {
            if (wanted.contains(parameter.name)) {
                candidates.insert(candidates.end(), {layerOf(parameter.name) + ".*", parameter.name});
            }
        }
        const std::size_t freeAfter = free.size() - wanted.size();
        for (auto pattern = candidates.begin(); pattern != candidates.end() && free.size() > freeAfter;
             ++pattern) {
            const auto fitting = [&](const std::string& name) { return fits(*pattern, name); };
            const auto strays = [&](const std::string& name) {
                return fitting(name) && !wanted.contains(name);
            };
            if (std::ranges::none_of(free, strays) && std::erase_if(free, fitting) > 0) {
                filled.group.match.push_back(*pattern);
            }
        }
        result.push_back(std::move(filled.group));
    }
    return result;
}

} // namespace

Strings splitPatterns(std::string_view text) {
    Strings patterns;
    bool inBrackets = false;
    for (std::size_t start = 0, at = 0; at <= text.size(); ++at) {
        if (at < text.size() && (text[at] != ',' || inBrackets)) {
            inBrackets = text[at] == '[' || (inBrackets && text[at] != ']');
            continue;
        }
        if (const std::string_view pattern = trim(text.substr(start, at - start)); !pattern.empty()) {
            patterns.emplace_back(pattern);
        }
        start = at + 1;
    }
    return patterns;
}

const std::vector<TensorInfo>& modelParameters(const Plan& plan) {
    if (!plan.task) {
        throw InputError("model", "missing; choose a model, whose layers can then be grouped");
    }
    if (plan.awaitsDescription) {
        throw InputError("model", "its layers are not known until its data is read or its script has run");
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

Project withoutIdleLayerDecay(Project project) {
    if (project.groups.size() == 1) {
        project.groups.front().depth = 0;
    }
    if (!hasDepths(project)) {
        project.settings = project.settings.with("layer_decay", std::nullopt);
    }
    return project;
}

Project regrouped(const Plan& plan, std::vector<FilledGroup> filled) {
    Project project = plan.project;
    project.groups.clear();
    for (Group& group : withFittingPatterns(std::move(filled), plan.taskInfo.model)) {
        group.name = unusedName(project.groups, group.name);
        project.groups.push_back(std::move(group));
    }
    return withoutIdleLayerDecay(std::move(project));
}

} // namespace lrlab
