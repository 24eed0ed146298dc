#pragma once

#include "core/project/plan.h"

namespace lrlab {

/// `edited`, with what a trainer keeps in step kept so if the design is tied to a config: a config has one
/// warm-up and one fall for all of its groups, and its stairs stay an epoch long. With `floorIsShare`, the
/// rate's end follows its peak.
Project keepingTie(const Plan& before, Project edited, bool floorIsShare = false);

} // namespace lrlab
