#pragma once

#include "core/project/plan.h"

namespace lrlab {

/// Throws an InputError when the plan cannot go on from the checkpoint, a file's bytes. Returns what of the
/// stopped run the plan does not carry on, each with the path that it concerns.
Strings checkResuming(const Plan& plan, std::string_view checkpoint);

} // namespace lrlab
