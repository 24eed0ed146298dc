#pragma once

#include "core/logs/diagnosis.h"
#include "core/logs/logged_run.h"

namespace lrlab {

/// Whether a run was given the rates that were designed for it.
struct Audit {
    RateFault fault = RateFault::None;
    double amount = 0;
    /// A sentence or two.
    std::string reason;
    /// How many steps of the design the run is known to have taken, if only late.
    Step followed = 0;
    /// The run goes on as it did before the design's last change.
    bool missedChange = false;
};

/// Throws an InputError when the log has no rate, or counts epochs of no known length. Of a longer log it
/// looks at about `mostSamples` rates.
Audit audit(const Plan& design, const LoggedRun& log, Step mostSamples = never);

} // namespace lrlab
