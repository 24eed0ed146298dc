#pragma once

#include "core/import/import.h"
#include "core/import/section.h"

namespace lrlab::importing {

/// Sets the project's optimizer, and its constant channels but the rate, from the keyword arguments of a
/// `torch.optim` class. Those that lrlab's `kind` lacks get a notice.
void setOptimizer(Imported& imported, std::string_view kind, const Section& arguments);

/// Sets `accumulate` and `clip_norm`, for which 0 is off.
void setStepSettings(Project& project, Step accumulate, double clipNorm);

} // namespace lrlab::importing
