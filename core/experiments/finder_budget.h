#pragma once

#include "core/experiments/sweep_plans.h"

// How many steps a range test may take.
namespace lrlab {

/// Enough for the usual sweeps and the first, short trials.
inline constexpr Step leastUsualBudget = 1500;

/// How many of the options' seeds get a sweep. A small budget goes to trials rather than to these.
Step sweptSeeds(const Plan& design, const SweepOptions& options);

/// The same with more or longer sweeps, and the run up to them.
Step budgetForFirstTrials(const Plan& design, const SweepOptions& options);

/// The options' own, or else about four seconds' worth on one core and at least `budgetForFirstTrials`.
/// Throws an InputError when the sweeps would not fit.
Step budgetOf(const Plan& design, const SweepOptions& options);

/// The run passes over its rows so often that short trials say little of how it ends.
bool mayOverfit(const Plan& design);

/// One that leaves room for five whole runs, or eight of one that may overfit.
Step budgetForWholeRuns(const Plan& design, const SweepOptions& options);

} // namespace lrlab
