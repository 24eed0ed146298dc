#pragma once

#include "core/project/plan.h"

// What an edit did to how each parameter is trained, whichever groups hold it before and after.
namespace lrlab {

/// For each group of `after`, the group of `before` that had its first parameter, or with no model its name.
std::vector<std::optional<std::size_t>> groupOrigins(const Plan& before, const Plan& after);

/// What changed, such as `the rate of fc2.weight and 1 other parameter`; empty for nothing.
std::string retrainingText(const Plan& before, const Plan& after);

} // namespace lrlab
