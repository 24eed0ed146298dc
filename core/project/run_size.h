#pragma once

#include "core/schema/spec.h"

// How many steps someone's real run takes.
namespace lrlab {

/// Its fields are the rows, batch size, accumulation, devices, epochs, and whether a partial step counts.
const Kind& runSizeKind();

/// Throws an InputError when the run has no steps or too many.
Timeline timelineOfRun(const Spec& size);

} // namespace lrlab
