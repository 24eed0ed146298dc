#pragma once

#include "core/export/template.h"

namespace lrlab {

/// The parts, each after the top-level definitions of the Python package's `standalone` folder that it is the
/// first to need. `conditions` choose the blocks within those.
Strings withStandaloneCode(const Strings& parts, const Conditions& conditions);

} // namespace lrlab
