#pragma once

#include "core/base/limits.h"

#include <vector>

namespace lrlab {

/// How long a run had trained by each step, from a few thousand marks at most.
class RunClock {
public:
    struct Mark {
        Step steps = 0;
        double seconds = 0;
    };

    /// The run has now taken `steps`, `seconds` after the last call.
    void add(Step steps, double seconds);
    RunClock until(Step steps) const;

    /// Between marks it is interpolated, and past the last the mean pace goes on.
    double secondsAt(double steps) const;
    double stepsAt(double seconds) const;
    double seconds() const { return marks_.back().seconds; }
    /// The first is of step 0.
    const std::vector<Mark>& marks() const { return marks_; }

private:
    std::vector<Mark> marks_{{}};
};

} // namespace lrlab
