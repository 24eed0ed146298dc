#include "core/experiments/sweep_plans.h"

#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/project/edits.h"
#include "core/project/forks.h"
#include "core/project/group_edits.h"
#include "core/project/resizing.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

constexpr Step mostSteps = 10'000;
constexpr std::size_t mostOverlays = 8;

bool isFraction(const SweepOptions& options) {
    return options.variable == "momentum" || options.variable == "beta2";
}

Spec sweptCurve(const SweepOptions& options) {
    Points points;
    for (const double value : sweptValues(options)) {
        points.push_back({Duration::ofSteps(options.from + std::ssize(points)), value});
    }
    return Spec(findKind(curveKinds(), "points"), {{"points", std::move(points)}});
}

/// The group as it is when the sweep starts, or from step 0 when it thaws. Its rate is half its peak, about a
/// schedule's mean.
Group heldGroup(const Plan& design, std::size_t index, Step from) {
    const GroupPlan& planned = design.groups[index];
    const Step step = from == 0 && planned.thawsAt != never ? planned.thawsAt : from;
    Group group{.name = planned.name,
                .match = planned.match,
                .optimizers = {stageAt(planned.stages, step).optimizer},
                .frozen = planned.thawsAt > step};
    for (const Channel channel : allChannels) {
        if (const auto value = design.value(index, channel, step)) {
            group.curves[channel] =
                constantCurve(channel == Channel::Lr ? design.peakRate(index) / 2 : *value);
        }
    }
    return group;
}

void sweepRates(Project& project, const Plan& design, const SweepOptions& options) {
    const double peak = designPeak(design);
    for (std::size_t i = 0; i < project.groups.size(); ++i) {
        Group& group = project.groups[i];
        group.curves[Channel::Lr].reset();
        if (options.variable == "lr") {
            group.lrScale = peak > 0 ? design.peakRate(i) / peak : design.groups[i].lrScale;
        } else {
            group.frozen = options.variable != "lr/" + group.name;
        }
        if (const std::string reason = whyNoRateToFind(group.optimizers.front());
            !reason.empty() && !group.frozen) {
            const bool othersHaveOne = std::ranges::any_of(project.groups, [](const Group& other) {
                return whyNoRateToFind(other.optimizers.front()).empty();
            });
            throw InputError("optimizer", othersHaveOne ? cat("in group ", quote(group.name), ", ", reason,
                                                              ". Sweep another group's rate alone")
                                                        : reason);
        }
    }
}

/// The groups that the variable reaches follow the sweep.
void sweepChannel(Project& project, const Plan& design, const Variable& variable, Channel channel) {
    const PlanPtr one = makePlan(variable.set(design, 0.25));
    const PlanPtr other = makePlan(variable.set(design, 0.5));
    for (std::size_t i = 0; i < project.groups.size(); ++i) {
        if (one->curve(i, channel) && one->curve(i, channel)->peak() != other->curve(i, channel)->peak()) {
            project.groups[i].curves[channel].reset();
        }
    }
}

/// Each group keeps the optimizer that it has at that step, and stays frozen or not.
Project heldAt(const Plan& design, Step step) {
    Project project = design.project;
    project.optimizers = {stageAt(design.groups.front().stages, step).optimizer};
    for (std::size_t i = 0; i < project.groups.size(); ++i) {
        const Group held = heldGroup(design, i, step);
        project.groups[i].optimizers = held.optimizers;
        project.groups[i].frozen = held.frozen;
        project.groups[i].thaw.reset();
    }
    return project;
}

} // namespace

Spacing SweepOptions::spacing() const {
    if (!logarithmic) {
        return Spacing::Linear;
    }
    return isFraction(*this) ? Spacing::NearOne : Spacing::Log;
}

SweepOptions withSweptVariable(SweepOptions options, const Variable& variable) {
    const SweepOptions usual;
    const bool wasRate = options.sweepsRate();
    options.variable = variable.name;
    if (!wasRate || !options.sweepsRate()) {
        options.start = options.sweepsRate() ? usual.start : variable.low;
        options.end = options.sweepsRate() ? usual.end : variable.high;
        options.mayWiden = true;
    }
    return options;
}

SweepOptions checkSweep(const SweepOptions& options) {
    const bool fraction = isFraction(options);
    checkValue({.bounds = {.low = 0,
                           .high = fraction ? 1 : 1e6,
                           .lowExcluded = options.spacing() == Spacing::Log || options.sweepsRate(),
                           .highExcluded = fraction}},
               options.start, "start");
    checkValue({.bounds = {.low = options.start,
                           .high = fraction ? 1 : 1e9,
                           .lowExcluded = true,
                           .highExcluded = fraction}},
               options.end, "end");
    const auto checkCount = [](Step count, double fewest, double most, const char* name) {
        checkValue({.type = FieldType::Whole, .bounds = Bounds::between(fewest, most)},
                   static_cast<double>(count), name);
    };
    checkCount(options.steps, fewestSweepPoints, mostSteps, "steps");
    checkCount(options.seeds, 1, 32, "seeds");
    checkCount(options.from, 0, limits::runSteps, "from-step");
    checkValue({.bounds = Bounds::atLeast(1)}, options.stopFactor, "stop-factor");
    if (options.overlayValues.size() > mostOverlays) {
        throw InputError(
            "overlay", cat("expected at most ", mostOverlays, " values, got ", options.overlayValues.size()));
    }
    if (options.overlay == options.variable) {
        throw InputError("overlay", cat(options.variable, " is what is swept; overlay another variable"));
    }
    return options;
}

Numbers sweptValues(const SweepOptions& options) {
    Numbers values = spacedValues(options.spacing(), options.start, options.end, options.steps);
    if (options.mayWiden && options.sweepsRate() && options.logarithmic) {
        const double growth =
            (std::log(options.end) - std::log(options.start)) / static_cast<double>(options.steps - 1);
        const double extra = std::min(std::ceil(std::log(100) / growth), static_cast<double>(options.steps));
        for (Step step = 1; step <= static_cast<Step>(extra); ++step) {
            values.push_back(options.end * std::exp(growth * static_cast<double>(step)));
        }
    }
    return values;
}

PlanPtr sweepPlan(const Plan& design, const SweepOptions& options) {
    // The held groups have their shares in their rates.
    Project project = withLayerDecay(design.project, {});
    project.groups.clear();
    for (std::size_t i = 0; i < design.groups.size(); ++i) {
        project.groups.push_back(heldGroup(design, i, options.from));
    }
    if (std::ranges::all_of(project.groups, &Group::frozen)) {
        throw InputError("groups", "every group is frozen, so no rate changes the loss");
    }
    if (options.sweepsRate()) {
        sweepRates(project, design, options);
    }
    const Variable variable = findVariable(design, options.variable);
    if (!variable.channel) {
        throw InputError("", cat(variable.name, " cannot change within a run, so it cannot be swept"));
    }
    if (!options.sweepsRate()) {
        sweepChannel(project, design, variable, *variable.channel);
    }
    if (options.byValidation && design.taskInfo.data.validationRows == 0) {
        throw InputError("data", cat(learnsFromData(project.model) ? "none is held out" : "missing",
                                     ", so there is no validation loss to sweep by"));
    }
    project.curves = {};
    project.curves[*variable.channel] = sweptCurve(options);
    project.length = Duration::ofSteps(options.from + std::ssize(sweptValues(options)));
    project.settings =
        project.settings.with("validate_every", Duration::ofSteps(std::max<Step>(1, options.steps / 50)));
    return makePlan(project);
}

PlanPtr squeezedPlan(const Plan& design, Step steps, Step from) {
    const PlanPtr held = from > 0 ? makePlan(heldAt(design, from)) : nullptr;
    Project project = withSteps(held ? *held : design, steps);
    if (from > 0) {
        const PlanPtr squeezed = makePlan(project);
        project = spliced(*squeezed, from, from + steps, [&](std::size_t group, Channel channel, Step step) {
            return squeezed->curve(group, channel)->curve.at(step - from);
        });
    }
    return makePlan(validatingOnce(std::move(project)));
}

} // namespace lrlab
