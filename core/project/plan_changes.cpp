#include "core/project/plan_changes.h"

#include <set>

namespace lrlab {
namespace {

std::map<std::string, std::size_t> ownersOf(const Plan& plan) {
    std::map<std::string, std::size_t> owners;
    for (std::size_t i = 0; i < plan.groups.size(); ++i) {
        for (const TensorInfo& parameter : plan.groups[i].parameters) {
            owners[parameter.name] = i;
        }
        if (!plan.task) {
            owners[plan.groups[i].name] = i;
        }
    }
    return owners;
}

Strings differences(const Plan& before, std::size_t was, const Plan& after, std::size_t now) {
    Strings found;
    if (optimizersOf(before.project, was) != optimizersOf(after.project, now)) {
        found.emplace_back("optimizer");
    }
    for (const Channel channel : allChannels) {
        const PlannedCurve* old = before.curve(was, channel);
        const PlannedCurve* current = after.curve(now, channel);
        if (old && current &&
            (old->spec != current->spec ||
             before.groups[was].scale(channel) != after.groups[now].scale(channel))) {
            found.emplace_back(PerChannel<const char*>{{"rate", "momentum", "β₂", "decay"}}[channel]);
        }
    }
    if (before.groups[was].thawsAt != after.groups[now].thawsAt) {
        found.emplace_back("freezing");
    }
    return found;
}

} // namespace

std::vector<std::optional<std::size_t>> groupOrigins(const Plan& before, const Plan& after) {
    const auto owners = ownersOf(before);
    std::vector<std::optional<std::size_t>> origins;
    for (const GroupPlan& group : after.groups) {
        const auto found = owners.find(group.parameters.empty() ? group.name : group.parameters.front().name);
        origins.push_back(found == owners.end() ? std::nullopt : std::optional(found->second));
    }
    return origins;
}

std::string retrainingText(const Plan& before, const Plan& after) {
    const auto owners = ownersOf(before);
    Strings parameters;
    std::set<std::string> settings;
    for (std::size_t i = 0; i < after.groups.size(); ++i) {
        for (const TensorInfo& parameter : after.groups[i].parameters) {
            const auto was = owners.find(parameter.name);
            if (const Strings found =
                    was == owners.end() ? Strings() : differences(before, was->second, after, i);
                !found.empty()) {
                parameters.push_back(parameter.name);
                settings.insert(found.begin(), found.end());
            }
        }
    }
    if (parameters.empty()) {
        return {};
    }
    return cat("the ", join({settings.begin(), settings.end()}, " and "), " of ", parameters.front(),
               parameters.size() > 1 ? " and " + counted(std::ssize(parameters) - 1, "other parameter") : "");
}

} // namespace lrlab
