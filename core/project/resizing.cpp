#include "core/project/resizing.h"

#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/curves/resizing.h"

namespace lrlab {
namespace {

void changeCurves(Project& project, const std::function<Spec(const Spec&, Channel)>& change) {
    const auto changeAll = [&](ChannelCurves& curves) {
        for (const Channel channel : allChannels) {
            try {
                if (curves[channel]) {
                    curves[channel] = change(*curves[channel], channel);
                }
            } catch (const InputError&) {
                // A curve that no optimizer uses has not been checked, and may not fit the old length either.
                continue;
            }
        }
    };
    changeAll(project.curves);
    for (Group& group : project.groups) {
        changeAll(group.curves);
    }
}

void resizeSwitches(Optimizers& optimizers, const Timeline& from, const Timeline& to) {
    Step previous = 0;
    for (std::size_t i = 1; i < optimizers.size(); ++i) {
        const Duration at = resizedDuration(optimizers[i].duration("at"), from, to);
        const bool inOrder = at.steps(to, "at") > previous;
        previous = inOrder ? at.steps(to, "at") : previous + 1;
        optimizers[i] = optimizers[i].with("at", inOrder ? at : Duration::ofSteps(previous));
    }
}

Project resized(Project edited, const Timeline& from, const Timeline& to) {
    changeCurves(
        edited, [&](const Spec& curve, Channel channel) { return resizedCurve(curve, {from, channel}, to); });
    resizeSwitches(edited.optimizers, from, to);
    for (Group& group : edited.groups) {
        resizeSwitches(group.optimizers, from, to);
        if (group.thaw) {
            group.thaw = resizedDuration(*group.thaw, from, to);
        }
    }
    return edited;
}

} // namespace

Timeline timelineOf(const Project& project) {
    Project bare{.data = project.data,
                 .model = isScript(project.model) ? project.model : std::nullopt,
                 .length = project.length,
                 .settings =
                     project.settings.with("validate_every", std::nullopt).with("layer_decay", std::nullopt),
                 .folder = project.folder,
                 .described = project.described};
    bare.curves[Channel::Lr] = constantCurve(0);
    return makePlan(std::move(bare))->timeline;
}

Project keepingShape(const Plan& before, Project edited) {
    const Timeline to = timelineOf(edited);
    if (before.timeline == to) {
        return edited;
    }
    for (Racer& racer : edited.race) {
        if (racer.recipe) {
            racer.recipe = recipeOf(resized(withRecipe({}, *racer.recipe), before.timeline, to));
        }
    }
    return resized(std::move(edited), before.timeline, to);
}

Project withSteps(const Plan& plan, Step steps) {
    Project project = plan.project;
    project.length = Duration::ofSteps(steps);
    return keepingShape(plan, std::move(project));
}

Project withLength(const Plan& plan, Step steps, std::optional<Step> stepsPerEpoch) {
    Project project = plan.project;
    project.data.reset();
    project.model.reset();
    project.length = Duration::ofSteps(steps);
    project.settings =
        project.settings.with("validate_every", std::nullopt)
            .with("steps_per_epoch",
                  stepsPerEpoch ? std::optional<Value>(static_cast<double>(*stepsPerEpoch)) : std::nullopt);
    return keepingShape(plan, std::move(project));
}

Project withEndAt(const Plan& plan, Step steps) {
    Project project = plan.project;
    if (steps == plan.timeline.steps) {
        return project;
    }
    project.length = Duration::ofSteps(steps);
    const auto pinned = [&](const Duration& place) {
        return Duration::ofSteps(place.steps(plan.timeline, ""));
    };
    const auto pinSwitches = [&](Optimizers& optimizers) {
        for (std::size_t i = 1; i < optimizers.size(); ++i) {
            optimizers[i] = optimizers[i].with("at", pinned(optimizers[i].duration("at")));
        }
    };
    pinSwitches(project.optimizers);
    for (Group& group : project.groups) {
        pinSwitches(group.optimizers);
        group.thaw = group.thaw ? std::optional(pinned(*group.thaw)) : std::nullopt;
    }
    if (plan.validateEvery > 0) {
        project.settings = project.settings.with("validate_every", Duration::ofSteps(plan.validateEvery));
    }
    return project;
}

Project validatingOnce(Project project) {
    project.settings = project.settings.with("validate_every", Duration::parse("100%"));
    return project;
}

Project steppedPerEpoch(const Plan& plan) {
    const Duration epoch = *Duration::parse("1ep");
    const Step length = epoch.steps(plan.timeline, "steps_per_epoch");
    Project project = plan.project;
    changeCurves(project, [&](const Spec& curve, Channel channel) {
        const Step every = stairLength(curve, plan.timeline);
        const bool suits =
            isConstant(curve) || every % length == 0 || (behaviour(curve).followsRate && every == 1);
        return suits ? curve : withStairs(curve, {plan.timeline, channel}, epoch);
    });
    return project;
}

} // namespace lrlab
