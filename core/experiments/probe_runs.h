#pragma once

#include "core/client/run.h"

// A probe run trains a plan again with probes. Runs repeat exactly, so it serves any run, kept or not, and a
// run that nobody looks into pays nothing.
namespace lrlab {

enum class ProbeKind : std::uint8_t { Boundary, Slice, Sharpness };

/// False for a boundary of data that has other than two inputs, and for what has no model.
bool canProbe(const Plan& plan, ProbeKind kind);

/// As many measurements, over as many rows, as take a small model about a second.
RunOptions probeOptions(const Plan& plan, ProbeKind kind);

/// True when each step's gradient is that of the whole training loss, with no noise.
bool hasFullBatches(const Plan& plan);

} // namespace lrlab
