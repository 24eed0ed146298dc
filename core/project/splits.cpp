#include "core/project/splits.h"

#include "core/base/input_error.h"
#include "core/models/blocks.h"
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

/// One group of the parameters, with the settings that they all share. It inherits the others.
FilledGroup joined(const Plan& plan, const std::string& name, const Strings& parameters) {
    const std::vector<Group> groups = effectiveGroups(plan.project);
    Group kept;
    for (const std::string& parameter : parameters) {
        const Group& source = groups[groupOf(parameter, groups).value_or(0)];
        kept = parameter == parameters.front() ? settingsOf(source) : kept;
        kept.optimizers = kept.optimizers == source.optimizers ? kept.optimizers : Optimizers();
        kept.lrScale = kept.lrScale == source.lrScale ? kept.lrScale : 1;
        kept.depth = kept.depth == source.depth ? kept.depth : 0;
        kept.sparesNorms = kept.sparesNorms == source.sparesNorms ? kept.sparesNorms : std::nullopt;
        kept.frozen = kept.frozen && source.frozen && kept.thaw == source.thaw;
        kept.thaw = kept.frozen ? kept.thaw : std::nullopt;
        for (const Channel channel : allChannels) {
            if (kept.curves[channel] != source.curves[channel] &&
                (channel != Channel::Lr || plan.project.curves[channel])) {
                kept.curves[channel].reset();
            }
        }
    }
    kept.name = name;
    return {kept, parameters};
}

} // namespace

Project splitByBlock(const Plan& plan) {
    const std::vector<Group> groups = withoutDepths(withExplicitGroups(plan.project)).groups;
    const std::vector<ModelBlock> blocks = blocksOf(modelParameters(plan));
    std::vector<FilledGroup> filled;
    for (Step depth = std::ssize(blocks); const ModelBlock& block : blocks) {
        --depth;
        std::vector<FilledGroup> parts;
        for (const std::string& parameter : block.parameters) {
            const Group& source = groups[groupOf(parameter, groups).value_or(0)];
            const auto alike = std::ranges::find(
                parts, settingsOf(source), [](const FilledGroup& part) { return settingsOf(part.group); });
            (alike == parts.end() ? parts.emplace_back(FilledGroup{source, {}}) : *alike)
                .parameters.push_back(parameter);
        }
        for (FilledGroup& part : parts) {
            // A block whose parameters are trained differently stays in parts, named for their groups.
            if (parts.size() == 1 || !part.group.name.starts_with(block.name + " ")) {
                part.group.name = parts.size() == 1 ? block.name : cat(block.name, " ", part.group.name);
            }
            part.group.match = block.match;
            part.group.depth = depth;
            filled.push_back(std::move(part));
        }
    }
    return regrouped(plan, std::move(filled));
}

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
    Strings body = namesOf(modelParameters(plan));
    const std::vector<ModelBlock> blocks = blocksOf(modelParameters(plan));
    if (blocks.size() < 2) {
        throw InputError("model", "it has one layer, so there is no body to split from the head");
    }
    const Strings& head = blocks.back().parameters;
    std::erase_if(body, [&](const std::string& name) { return std::ranges::count(head, name) > 0; });
    return regrouped(plan, {joined(plan, "body", body), joined(plan, "head", head)});
}

Project splitOffMatrices(const Plan& plan, const GroupIndices& only) {
    if (std::ranges::all_of(modelParameters(plan), isMatrix) ||
        std::ranges::none_of(modelParameters(plan), isMatrix)) {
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
            (chosen && isMatrix(parameter) ? parted : rest).parameters.push_back(parameter.name);
        }
        if (!rest.parameters.empty()) {
            parted.group.name = alone ? "matrices" : groups[i].name + " matrices";
            parted.group.match = alone ? Strings{"fc*.weight"} : Strings();
            rest.group.name = alone && groups[i].name == "all" ? "rest" : groups[i].name;
        }
        filled.insert(filled.end(), {parted, rest});
    }
    return regrouped(plan, std::move(filled));
}

} // namespace lrlab
