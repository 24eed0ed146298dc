#pragma once

#include "core/configs/imported.h"
#include "core/configs/section.h"

namespace lrlab {

/// Sets the project's optimizer, and its constant channels but the rate, from the keyword arguments of a
/// `torch.optim` class. Those that lrlab's `kind` lacks get a notice.
void setOptimizer(Imported& imported, std::string_view kind, const Section& given);

/// The nearest kind to an optimizer that lrlab lacks, with a notice.
std::string standInFor(const std::string& name, const std::string& path, Strings& notices);

/// Sets `accumulate` and `clip_norm`, for which 0 is off.
void setStepSettings(Project& project, Step accumulate, double clipNorm);

} // namespace lrlab
