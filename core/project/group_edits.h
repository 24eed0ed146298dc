#pragma once

#include "core/project/plan.h"

// Changes to how groups are trained. Each returns the changed project.
namespace lrlab {

/// Replaces the optimizers that the group uses: its own if it has them, else the project's.
Project withOptimizers(Project project, std::size_t group, Optimizers optimizers);

/// Gives one stage of the groups' optimizers another kind. With `own` they override the project's; else the
/// change goes to whichever they use. A kind for matrices goes to the matrices alone, which are split off for
/// it.
Project withOptimizerKind(const Plan& plan, const GroupIndices& groups, std::size_t stage, const Kind& kind,
                          bool own);

/// The group's optimizers and one more, which takes over half way through the last one's steps.
Optimizers withAnotherStage(const Plan& plan, std::size_t group);

/// Gives the groups their own copy of the optimizers that they use, or returns them to the project's.
Project withOwnOptimizers(const Plan& plan, const GroupIndices& groups, bool own);

/// Gives the groups their own copy of the curve that they follow, or returns them to the project's.
Project withOwnCurve(const Plan& plan, const GroupIndices& groups, Channel channel, bool own);

/// Scales each group's rate to peak at its value.
Project withGroupPeaks(const Plan& plan, const std::map<std::size_t, double>& peaks);

/// Peaks in a geometric series from the first of the groups to the last.
Project spreadRates(const Plan& plan, const GroupIndices& groups, double firstPeak, double lastPeak);

/// Whether it has, or can be given, groups of several depths.
bool takesLayerDecay(const Plan& plan);
/// Empty while it is off.
std::optional<double> layerDecayOf(const Project& project);
/// With no factor it is off.
Project withLayerDecay(Project project, std::optional<double> factor);

/// It goes with the decay: a group's own if it overrides that, and else the project's.
Project withSparedNorms(const Plan& plan, const GroupIndices& groups, bool spared);

} // namespace lrlab
