#include "core/project/script_groups.h"

#include "core/project/grouping.h"
#include "core/project/patterns.h"

#include <algorithm>

namespace lrlab {
namespace {

constexpr std::string_view lossPrefix = "loss.";

/// Format 1 named parameters as torch.compile and DataParallel do.
void unwrap(std::string& pattern, const std::vector<TensorInfo>& parameters) {
    const auto fitsAny = [&](const std::string& one) {
        return std::ranges::any_of(parameters,
                                   [&](const TensorInfo& parameter) { return fits(one, parameter.name); });
    };
    std::string plain = replaceAll(pattern, "_orig_mod.", "");
    if (constexpr std::string_view parallel = "module."; plain.starts_with(parallel) && !fitsAny(plain)) {
        plain.erase(0, parallel.size());
    }
    if (!fitsAny(pattern) && fitsAny(plain)) {
        pattern = plain;
    }
}

Project withLossGroup(Project project, const std::string& parameter) {
    std::vector<Group> groups = effectiveGroups(project);
    const std::optional<std::size_t> taker = groupOf(parameter, groups);
    if (taker && std::ranges::count(groups[*taker].match, "*") == 0) {
        return project;
    }
    Group own = groups[taker.value_or(groups.size() - 1)];
    own.name = unusedName(groups, "loss");
    own.match = {cat(lossPrefix, "*")};
    groups.insert(groups.begin() + static_cast<std::ptrdiff_t>(taker.value_or(groups.size())), own);
    project.groups = std::move(groups);
    return project;
}

} // namespace

bool isOfLoss(const TensorInfo& parameter) { return parameter.name.starts_with(lossPrefix); }

Project followingScript(Project project, Description described) {
    const bool knewLoss = project.described && std::ranges::any_of(project.described->parameters, isOfLoss);
    if (project.described && !project.described->parameters.empty() &&
        namesOf(project.described->parameters) != namesOf(described.parameters)) {
        project = withoutDepths(std::move(project));
    }
    project.described = std::move(described);
    if (!isScript(project.model)) {
        return project;
    }
    const std::vector<TensorInfo> parameters = project.described->parameters;
    for (Group& group : project.groups) {
        for (std::string& pattern : group.match) {
            unwrap(pattern, parameters);
        }
    }
    const auto ofLoss = std::ranges::find_if(parameters, isOfLoss);
    if (knewLoss || ofLoss == parameters.end() || std::ranges::all_of(parameters, isOfLoss)) {
        return project;
    }
    return withLossGroup(std::move(project), ofLoss->name);
}

} // namespace lrlab
