#pragma once

#include "core/project/plan.h"

namespace lrlab {

/// True for a plan with a model that one core would train within a few seconds, by a rough count of its work.
bool isQuick(const Plan& plan);

/// What that many steps of trials take on one core, by a count of their work or a script's timing; infinite
/// for a script that has none. The plan must have a task.
double trialSeconds(const Plan& plan, Step steps);
/// The reverse, to two digits. It is 0 for a script, whose timing differs each time.
Step stepsWorth(const Plan& plan, double seconds);

/// How many validations follow the first `steps` steps.
Step validationsWithin(const Plan& plan, Step steps);
/// The work of one validation, counted in steps.
double validationCost(const Plan& plan);

/// What that many steps take, by the engine's timing of a script's batch. Empty for a built-in model.
std::optional<double> measuredSeconds(const Plan& plan, Step steps);

/// The same for its whole run, with validation.
std::optional<double> expectedSeconds(const Plan& plan);

} // namespace lrlab
