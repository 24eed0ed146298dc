#pragma once

#include "core/export/draft.h"

// Taking out of a draft what a target cannot hold. Each notes a compromise for what it takes, in the name of
// `who`.
namespace lrlab {

void dropSwitches(Draft& draft, const std::string& who);

/// With `onlyAveraged`, groups keep their intervals and lose the averaging.
void dropIntervals(Draft& draft, const std::string& who, bool onlyAveraged = false);

/// Leaves one group, for all parameters, with one optimizer that updates at every step and whose rate alone
/// changes. Returns the group's index in the project.
std::size_t keepOneRate(Draft& draft, const std::string& who);

} // namespace lrlab
