#pragma once

#include "core/project/project.h"

namespace lrlab {

/// Throws an InputError for the first field that is wrong by itself, whatever the task and the run's length.
void checkSpecs(const Project& project);

} // namespace lrlab
