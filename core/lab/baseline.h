#pragma once

#include "core/lab/run_list.h"

namespace lrlab {

/// The run that the others are measured from.
struct Baseline {
    ShownRun run;
    std::vector<ResultPtr> seeds;
    /// Of its card; 0 for the current run as it was before the last edit.
    int number = 0;

    /// Such as `#2`.
    std::string name() const;
};

/// The one that the user chose, else the newest that is pinned, else the design before the edit. Empty when
/// no other run is shown that can be compared with it.
std::optional<Baseline> baselineOf(const RunList& runs);

/// Whether the run is shown, and has a difference from the baseline.
bool isMeasuredFrom(const RunEntry& entry, const Baseline& baseline);

/// How the final loss of the design on screen differs from the baseline's, and on a second line whether that
/// is more than seeds make, once any run on its data has been repeated. Empty when there is nothing to
/// compare.
std::string effectText(const RunList& runs);

} // namespace lrlab
