#pragma once

#include "core/project/plan.h"

// Edits to the design of a run that is under way. `taken` is the count of steps that it has taken.
namespace lrlab {

/// The plan of `edited`, with the values that `before` has for those steps: a curve that would change there
/// keeps its old self as its past. Throws an InputError for an edit that cannot leave them alone.
PlanPtr planKeepingPast(const Plan& before, Project edited, Step taken);

/// The step at which the last of its curves leaves its past; 0 when none has one.
Step lastChangeOf(const Plan& plan);

/// The design as it was before that change.
Project beforeLastChange(const Plan& plan);

/// Where `cooledDown` ends a design of `steps`.
Step cooldownEndOf(Step steps, Step taken);

// Each of these gives an edit for `planKeepingPast`.

/// The rate falls straight to 0, within a fifth of the run as it then is, and the run ends there.
Project cooledDown(const Plan& plan, Step taken);
/// The run is half as long again. What is left of each curve is stretched, and a rate that is spent warms up
/// again.
Project extended(const Plan& plan, Step taken);
/// Each curve holds its last value until the run has taken `steps`, as it does in a run that outlasts its
/// design.
Project heldUntil(const Plan& plan, Step steps);
/// Every rate is halved.
Project lowered(const Plan& plan);

} // namespace lrlab
