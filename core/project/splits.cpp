#include "core/project/splits.h"

#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/project/grouping.h"
#include "core/project/patterns.h"

#include <algorithm>

namespace lrlab {
namespace {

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
        kept.sparesNorms = kept.sparesNorms == source.sparesNorms ? kept.sparesNorms : std::nullopt;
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
    return splitEach(plan, {[](const TensorInfo& one) { return one.isBiasOrNorm(); },
                            "no decay",
                            "weights",
                            {"*.bias", "bn*"},
                            true});
}

Project splitOffMatrices(const Plan& plan, const GroupIndices& only) {
    return splitEach(plan, {isMatrix, "matrices", "rest", {"fc*.weight"}}, only);
}

} // namespace lrlab
