#pragma once

#include "core/project/plan.h"

// Changes to a project that touch more than one field. Each returns the changed copy.
namespace lrlab {

/// Fashion-MNIST, a small MLP, AdamW and one epoch of one-cycle.
Project starterProject();

/// A warm-up and cosine for a long run of AdamW, with no model.
Project starterSchedule();

/// Replaces the curve that the group follows: its own if it has one, else the project's.
Project withCurve(Project project, std::size_t group, Channel channel, Spec curve);

/// Gives the project another model, or none, with data, length and groups adjusted to suit it.
Project withModel(const Plan& plan, std::optional<Spec> model);

/// Gives the project other data, or none, with its length kept meaningful.
Project withData(const Plan& plan, std::optional<Spec> data);

/// The peak that stands for the whole design: that of the project's rate if a group that trains follows
/// it, else the highest of any group that trains.
double designPeak(const Plan& plan);

/// Those that do not stay frozen.
GroupIndices trainedGroups(const Plan& plan);
/// 0 for a group that stays frozen.
double appliedPeak(const Plan& plan, std::size_t group);
/// The group with the highest rate that is ever applied.
std::size_t fastestGroup(const Plan& plan);

/// Scales every rate so that `designPeak` becomes `peak` and the groups keep their ratios.
Project withDesignPeak(const Plan& plan, double peak);

} // namespace lrlab
