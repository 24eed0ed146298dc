#pragma once

#include "core/experiments/range_test.h"

namespace lrlab {

/// What the range test that is shown says so far, or the curve that was opened in its place.
struct Finding {
    Suggestion suggestion;
    std::string variable = "lr";
    /// What was tested; null for a curve from a file.
    std::shared_ptr<const RangeTest> test;
    /// Of a curve from a file.
    Sweep curve;
    std::string fileName;

    /// Which of the task, the length, the optimizer and the groups is no longer as it was tested, if any.
    std::string changeIn(const Plan& plan) const;
    bool speaksFor(const Plan& plan) const { return changeIn(plan).empty(); }
};

} // namespace lrlab
