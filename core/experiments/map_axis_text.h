#pragma once

#include "core/experiments/loss_map.h"

namespace lrlab {

/// From `NAME=FIRST:LAST:COUNT[:SPACING]` or `NAME=VALUE,VALUE,…`. It is not yet tidied. Throws an
/// InputError.
MapAxis parseMapAxis(const std::string& text, const Plan& plan);

} // namespace lrlab
