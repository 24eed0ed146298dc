#include "core/project/spec_checks.h"

#include "core/base/input_error.h"
#include "core/project/grouping.h"

namespace lrlab {
namespace {

void checkOptimizers(const Optimizers& optimizers, const std::string& path) {
    if (optimizers.size() > limits::optimizerStages) {
        throw InputError(
            path, cat("expected at most ", limits::optimizerStages, " optimizers, got ", optimizers.size()));
    }
    for (std::size_t i = 0; i < optimizers.size(); ++i) {
        const std::string entry = optimizers.size() > 1 ? itemPath(path, i) : path;
        checkSpec(optimizers[i], entry);
        const bool hasStart = optimizers[i].find("at") != nullptr;
        if (i > 0 && !hasStart) {
            throw InputError(entry + ".at", "missing; expected the step at which this optimizer takes over");
        }
        if (i == 0 && hasStart && optimizers[i].duration("at").amount() != 0) {
            throw InputError(entry + ".at", "the first optimizer starts at step 0, got " +
                                                optimizers[i].duration("at").text());
        }
    }
}

} // namespace

void checkSpecs(const Project& project) {
    const auto checkOwner = [](const ChannelCurves& curves, const std::string& owner) {
        for (const Channel channel : allChannels) {
            if (const auto& curve = curves[channel]) {
                checkSpec(*curve, childPath(owner, channelName(channel)));
            }
        }
    };
    if (project.data) {
        checkSpec(*project.data, "data");
    }
    if (project.model) {
        checkSpec(*project.model, "model");
    }
    checkSpec(project.settings, "");
    checkOptimizers(project.optimizers, "optimizer");
    checkOwner(project.curves, "");
    checkGroups(project.groups);
    for (std::size_t i = 0; i < project.groups.size(); ++i) {
        const Group& group = project.groups[i];
        checkOptimizers(group.optimizers, itemPath("groups", i) + ".optimizer");
        checkOwner(group.curves, itemPath("groups", i));
    }
    if (project.race.size() > limits::racers) {
        throw InputError("race",
                         cat("expected at most ", limits::racers, " racers, got ", project.race.size()));
    }
    for (std::size_t i = 0; i < project.race.size(); ++i) {
        if (const auto& recipe = project.race[i].recipe) {
            under(itemPath("race", i), [&] { checkSpecs(withRecipe({}, *recipe)); });
        }
    }
}

} // namespace lrlab
