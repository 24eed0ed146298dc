#pragma once

#include "core/experiments/grid_sweep.h"

namespace lrlab {

/// From `NAME=FIRST:LAST:COUNT[:SPACING]` or `NAME=VALUE,VALUE,…`. It is not yet tidied. Throws an
/// InputError.
GridAxis parseGridAxis(const std::string& text, const Plan& plan);

} // namespace lrlab
