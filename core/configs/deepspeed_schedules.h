#pragma once

#include "core/configs/imported.h"
#include "core/configs/section.h"

namespace lrlab {

/// Sets the project's length and the curves that DeepSpeed's engine applies under `scheduler`, which may be
/// empty. The optimizer must be set already. `baseRate` gives its rate, and throws if that is unknown.
void setDeepSpeedSchedule(Imported& imported, const Section& scheduler,
                          const std::function<double()>& baseRate, const ImportOptions& options);

} // namespace lrlab
