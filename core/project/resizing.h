#pragma once

#include "core/project/plan.h"

// The same design for a run of another length: curves, thawing and switches keep their shares of it.
namespace lrlab {

/// Without planning its curves.
Timeline timelineOf(const Project& project);

/// `edited`, which differs from the plan's project in its task or length, with the shape that the plan has.
Project keepingShape(const Plan& before, Project edited);

/// The design on its own task, for a run of `steps`.
Project withSteps(const Plan& plan, Step steps);

/// The design alone, with no data or model, for a run of `steps`.
Project withLength(const Plan& plan, Step steps, std::optional<Step> stepsPerEpoch);

/// For a run that goes on to `steps`: thawing, switches and validations stay at their steps. Curves are left
/// to the caller.
Project withEndAt(const Plan& plan, Step steps);

/// For runs of which only the end counts. The result is the same, sooner.
Project validatingOnce(Project project);

/// Every curve as a staircase that changes only between epochs. Throws an InputError when there are none.
Project steppedPerEpoch(const Plan& plan);

} // namespace lrlab
