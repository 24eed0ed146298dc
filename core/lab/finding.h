#pragma once

#include "core/analysis/suggestion.h"
#include "core/project/plan.h"

namespace lrlab {

/// What the latest range test says so far, or the curve that was opened in its place.
struct Finding {
    Suggestion suggestion;
    std::string variable = "lr";
    /// What was tested; null for a curve from a file.
    PlanPtr design;
    /// Of a curve from a file.
    Sweep curve;
    std::string fileName;

    /// Which of the task, the length, the optimizer and the groups is no longer as it was tested, if any.
    std::string changeIn(const Plan& plan) const;
    bool speaksFor(const Plan& plan) const { return changeIn(plan).empty(); }
};

} // namespace lrlab
