#include "core/logs/log_clock.h"

#include <algorithm>
#include <utility>

namespace lrlab {

void LogClock::reach(Step steps, double time) {
    const Step before = clock_.marks().back().steps;
    if (steps <= before || !std::isfinite(time)) {
        return;
    }
    double wait = time - std::exchange(lastTime_, time);
    // No validation takes so long.
    const bool wasStopped = wait > 600 && longestWait() > 0 && wait > 100 * longestWait();
    if (std::isnan(wait) || wait < 0 || wait >= 1e8 || wasStopped) {
        wait = secondsPerStep().value_or(0) * static_cast<double>(steps - before);
    }
    if (wait > 0) {
        waitBefore_ = std::exchange(lastWait_, wait);
    }
    timedFrom_ = clock_.seconds() + wait > 0 ? timedFrom_ : steps;
    clock_.add(steps, wait);
}

void LogClock::goBackTo(Step steps) {
    if (steps < clock_.marks().back().steps) {
        clock_ = steps > timedFrom_ ? clock_.until(steps) : RunClock();
    }
    lastTime_ = std::nan("");
}

std::optional<double> LogClock::secondsPerStep() const {
    const auto end = static_cast<double>(clock_.marks().back().steps);
    const double start = std::max(static_cast<double>(timedFrom_.value_or(0)), 0.9 * end - 1);
    const double seconds = clock_.seconds() - clock_.secondsAt(start);
    return end > start && seconds > 0 ? std::optional(seconds / (end - start)) : std::nullopt;
}

} // namespace lrlab
