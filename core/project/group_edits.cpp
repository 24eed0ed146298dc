#include "core/project/group_edits.h"

#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/project/grouping.h"
#include "core/project/splits.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace lrlab {
namespace {

/// An optimizer of that kind to take the place of `old`, with its timing and such options as suit both.
Spec switchedOptimizer(const Spec& old, const Kind& kind) {
    if (&old.kind() == &kind) {
        return old;
    }
    const OptimizerKind::Traits& traits = optimizerKind(Spec(kind)).traits;
    Spec fresh(kind, traits.starter);
    for (const auto& [name, value] : old.given()) {
        const Field* field = kind.findField(name);
        // Whether decay is decoupled is what tells Adam from AdamW, and an option with another default or
        // another range has another meaning.
        const Field& was = *old.kind().findField(name);
        if (field && name != "decoupled" && field->fallback == was.fallback && field->help == was.help &&
            field->bounds.words() == was.bounds.words() &&
            (name != "average" || traits.reach != Reach::WholeModel)) {
            fresh = fresh.with(name, value);
        }
    }
    return fresh;
}

/// The groups, and unless they are to override, all that share the project's optimizers with one of them.
GroupIndices reachedBy(const Plan& plan, const GroupIndices& groups, bool own) {
    const std::vector<Group> all = effectiveGroups(plan.project);
    const auto inherits = [&](std::size_t group) { return all[group].optimizers.empty(); };
    const bool shared = !own && std::ranges::any_of(groups, inherits);
    GroupIndices reached;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (std::ranges::binary_search(groups, i) || (shared && inherits(i))) {
            reached.push_back(i);
        }
    }
    return reached;
}

Project withKind(const Plan& plan, const GroupIndices& groups, std::size_t stage, const Kind& kind,
                 bool own) {
    Project project = own ? withOwnOptimizers(plan, groups, true) : plan.project;
    for (const std::size_t group : groups) {
        if (Optimizers optimizers = optimizersOf(project, group); stage < optimizers.size()) {
            optimizers[stage] = switchedOptimizer(optimizers[stage], kind);
            project = withOptimizers(std::move(project), group, optimizers);
        }
    }
    return project;
}

} // namespace

Project withOptimizerKind(const Plan& plan, const GroupIndices& groups, std::size_t stage, const Kind& kind,
                          bool own) {
    const GroupIndices reached = reachedBy(plan, groups, own);
    std::set<std::string> matrices;
    bool anyOther = false;
    for (const std::size_t group : reached) {
        for (const TensorInfo& parameter : plan.groups[group].parameters) {
            anyOther |= !isMatrix(parameter);
            if (isMatrix(parameter)) {
                matrices.insert(parameter.name);
            }
        }
    }
    if (!optimizerKind(Spec(kind)).traits.onlyMatrices || !anyOther || matrices.empty()) {
        return withKind(plan, groups, stage, kind, own);
    }
    const PlanPtr split = makePlan(splitOffMatrices(plan, reached));
    GroupIndices chosen;
    for (std::size_t i = 0; i < split->groups.size(); ++i) {
        if (matrices.contains(split->groups[i].parameters.front().name)) {
            chosen.push_back(i);
        }
    }
    return withKind(*split, chosen, stage, kind, true);
}

Project withOptimizers(Project project, std::size_t group, Optimizers optimizers) {
    const bool own = !project.groups.empty() && !project.groups[group].optimizers.empty();
    (own ? project.groups[group].optimizers : project.optimizers) = std::move(optimizers);
    return project;
}

Optimizers withAnotherStage(const Plan& plan, std::size_t group) {
    Optimizers optimizers = optimizersOf(plan.project, group);
    const Step steps = plan.timeline.steps;
    const Step last = optimizers.size() > 1 ? optimizers.back().duration("at").steps(plan.timeline, "") : 0;
    const Step at = std::max(last + 1, (last + steps) / 2);
    const Duration start =
        last == 0 && steps > 1 ? *Duration::of(50, Duration::Unit::Percent) : Duration::ofSteps(at);
    optimizers.push_back(optimizers.back().with("at", start));
    return optimizers;
}

Project withOwnOptimizers(const Plan& plan, const GroupIndices& groups, bool own) {
    Project project = withExplicitGroups(plan.project);
    for (const std::size_t group : groups) {
        project.groups[group].optimizers = own ? optimizersOf(plan.project, group) : Optimizers();
    }
    return project;
}

Project withOwnCurve(const Plan& plan, const GroupIndices& groups, Channel channel, bool own) {
    Project project = withExplicitGroups(plan.project);
    for (const std::size_t group : groups) {
        std::optional<Spec>& curve = project.groups[group].curves[channel];
        const PlannedCurve* followed = plan.curve(group, channel);
        if (own && !curve && followed) {
            curve = followed->spec;
            if (channel == Channel::Lr) {
                curve = scaledCurve(followed->spec, followed->peak(),
                                    followed->peak() * project.groups[group].lrScale);
                project.groups[group].lrScale = 1;
            }
        } else if (!own) {
            if (channel == Channel::Lr && !project.curves[channel]) {
                project.curves[channel] = curve;
            }
            curve.reset();
            if (channel == Channel::WeightDecay) {
                project.groups[group].sparesNorms.reset();
            }
        }
    }
    return project;
}

Project withSparedNorms(const Plan& plan, const GroupIndices& groups, bool spared) {
    Project project = plan.project;
    for (const std::size_t i : groups) {
        if (plan.groups.size() > 1 &&
            (project.groups[i].curves[Channel::WeightDecay] || project.groups[i].sparesNorms)) {
            project.groups[i].sparesNorms = spared;
            continue;
        }
        project.settings =
            project.settings.with("spare_norms", spared ? std::optional<Value>(true) : std::nullopt);
        if (!project.groups.empty()) {
            project.groups[i].sparesNorms.reset();
        }
    }
    return project;
}

Project withGroupPeaks(const Plan& plan, const std::map<std::size_t, double>& peaks) {
    Project project = withExplicitGroups(plan.project);
    for (const auto& [group, applied] : peaks) {
        Group& edited = project.groups[group];
        const double peak = applied / layerShare(project, edited);
        const double curvePeak = plan.rate(group).peak();
        if (std::optional<Spec>& rate = edited.curves[Channel::Lr]) {
            rate = scaledCurve(*rate, curvePeak, peak);
            edited.lrScale = 1;
        } else if (curvePeak > 0) {
            edited.lrScale = roundToDigits(peak / curvePeak, 12);
        } else {
            throw InputError("", "the shared rate is 0 at every step, so no multiple of it has a peak");
        }
    }
    return project;
}

Project spreadRates(const Plan& plan, const GroupIndices& groups, double firstPeak, double lastPeak) {
    std::map<std::size_t, double> peaks;
    for (std::size_t i = 0; i < groups.size(); ++i) {
        const double share = evenlySpaced(0, 1, std::ssize(groups), static_cast<Step>(i));
        peaks[groups[i]] = std::pow(firstPeak, 1 - share) * std::pow(lastPeak, share);
    }
    return withGroupPeaks(plan, peaks);
}

bool takesLayerDecay(const Plan& plan) {
    return hasDepths(plan.project) ||
           (learnsFromData(plan.project.model) && layersOf(plan.taskInfo.model.parameters).size() > 1);
}

std::optional<double> layerDecayOf(const Project& project) {
    const Spec& settings = project.settings;
    return settings.find("layer_decay") ? std::optional(settings.number("layer_decay")) : std::nullopt;
}

Project withLayerDecay(Project project, std::optional<double> factor) {
    project.settings =
        project.settings.with("layer_decay", factor ? std::optional<Value>(*factor) : std::nullopt);
    return project;
}

} // namespace lrlab
