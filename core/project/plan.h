#pragma once

#include "core/curves/curve_kind.h"
#include "core/models/task.h"
#include "core/optimizers/stage.h"
#include "core/project/project.h"

#include <memory>

namespace lrlab {

inline constexpr Step never = std::numeric_limits<Step>::max();

/// A distinct curve; groups that inherit it share it.
struct PlannedCurve {
    Spec spec;
    Channel channel = Channel::Lr;
    /// The rate that it follows, as an index into the plan's curves.
    std::optional<std::size_t> rate;
    Curve curve;
    /// False when it is the optimizers' default. It then changes where they do, which `spec` does not show.
    bool given = true;

    /// Its `peak` field where the steps fall just either side of that; else its highest value.
    double peak() const;
};

/// A group with everything that it inherits filled in.
struct GroupPlan {
    std::string name;
    Strings match;
    /// Empty when the project has no model.
    std::vector<TensorInfo> parameters;
    /// Without those that the run does not reach.
    Stages stages;
    /// Indices into the plan's curves; empty for a channel that all its optimizers lack.
    PerChannel<std::optional<std::size_t>> curves;
    /// With its share under layer decay.
    double lrScale = 1;
    /// The first step at which it is not frozen, or `never`.
    Step thawsAt = 0;
    /// Its biases and norms get no decay.
    bool sparesNorms = false;

    double scale(Channel channel) const { return channel == Channel::Lr ? lrScale : 1; }
    /// False when it is frozen all through that stage.
    bool trainsIn(std::size_t stage) const {
        return thawsAt < (stage + 1 < stages.size() ? stages[stage + 1].from : never);
    }
};

/// A project that has been checked and resolved to numbers. Everything that draws, trains or exports
/// reads a plan, so all of them see the same values.
/// An undo step is the plan before and the plan after.
struct Plan {
    Project project;
    Timeline timeline;
    std::vector<PlannedCurve> curves;
    std::vector<GroupPlan> groups;
    /// Empty when the project only describes a schedule.
    std::optional<Task> task;
    TaskInfo taskInfo;
    /// Its data or script has yet to be described, so groups are unchecked and an epoch's length is a guess.
    bool awaitsDescription = false;
    /// 0 to validate only after the last step.
    Step validateEvery = 0;
    /// What the user may not expect, each with the path that it concerns.
    Strings notices;

    /// Null when the group's optimizers lack the channel.
    const PlannedCurve* curve(std::size_t group, Channel channel) const;
    /// Every group has a rate.
    const PlannedCurve& rate(std::size_t group) const { return *curve(group, Channel::Lr); }
    /// The highest rate of the group's curve, scaled, whether or not it is frozen.
    double peakRate(std::size_t group) const { return rate(group).peak() * groups[group].lrScale; }
    CurveContext context(const PlannedCurve& curve) const;
    /// As applied: a frozen group's rate is 0. Empty when that step's optimizer lacks the channel.
    std::optional<double> value(std::size_t group, Channel channel, Step step) const;
};

/// Sorted.
using GroupIndices = std::vector<std::size_t>;

using PlanPtr = std::shared_ptr<const Plan>;

/// Throws an InputError for the first thing that is wrong with the project. One with a `layer_decay` and no
/// depths is split by block.
PlanPtr makePlan(Project project);

/// A script's batch counts as one row when its loader has no length.
double rowsPerStep(const Plan& plan);

/// The plan's task. Throws an InputError unless the plan can be trained.
const Task& trainableTask(const Plan& plan);

} // namespace lrlab
