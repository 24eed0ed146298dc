#pragma once

#include "core/project/plan.h"

namespace lrlab {

/// Throws an InputError for an optimizer that cannot train its group, or cannot train beside the others.
void checkCombinations(const Plan& plan);

/// The path of the group's optimizer of that index: in the group if it has its own, else in the project.
std::string optimizerPath(const Project& project, std::size_t group, std::size_t stage);

} // namespace lrlab
