#pragma once

#include "core/analysis/suggestion.h"
#include "core/experiments/trial_ladder.h"

namespace lrlab {

/// What the trials so far say of the whole run. Empty until they say anything.
std::optional<Suggestion> verdictOf(const TrialLadder& ladder);

} // namespace lrlab
