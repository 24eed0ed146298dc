#pragma once

#include "core/results/run_clock.h"

#include <cmath>
#include <optional>

namespace lrlab {

/// The time that a logged run has trained for, from the times of its entries. It leaves out what lies between
/// a stop and a restart.
class LogClock {
public:
    /// `time` is in seconds from any start, or NaN. Steps that do not go further are passed over.
    void reach(Step steps, double time);
    void goBackTo(Step steps);

    const RunClock& clock() const { return clock_; }
    /// Over the last tenth of the run; empty until two entries have times.
    std::optional<double> secondsPerStep() const;
    /// The longer of the last two waits for an entry; 0 until there has been one.
    double longestWait() const { return std::max(lastWait_, waitBefore_); }

private:
    RunClock clock_;
    /// Empty until an entry has a time.
    std::optional<Step> timedFrom_;
    double lastTime_ = std::nan("");
    double lastWait_ = 0;
    double waitBefore_ = 0;
};

} // namespace lrlab
