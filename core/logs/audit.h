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
    /// What the run follows: the design, but for a few skipped updates; the design before its last change; or
    /// neither.
    enum class Course : std::uint8_t { Design, Earlier, Other } course = Course::Other;
};

/// Throws an InputError when the log has no rate, or counts epochs of no known length. Of a longer log it
/// looks at about `mostSamples` rates.
Audit audit(const Plan& design, const LoggedRun& log, Step mostSamples = never);

} // namespace lrlab
