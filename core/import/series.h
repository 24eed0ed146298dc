#pragma once

#include "core/analysis/samples.h"
#include "core/import/import.h"

namespace lrlab::importing {

struct GroupSeries {
    std::string name;
    PerChannel<CurveSamples> channels;
};

/// The values of a table, in the file's order.
struct Series {
    std::vector<GroupSeries> groups;
    /// The steps in each of the samples' own, for a table that counts epochs.
    Step stair = 1;
    /// If not 0, each value holds until the next, and the last until the run has taken so many steps.
    Step holdsUntil = 0;
    /// The table is lrlab's, where a channel is empty when the optimizer lacks it.
    bool gapsMeanAbsent = false;
    PlaceName placeName;
};

/// Sets the project's length, groups, curves and optimizers. Every group must have a rate.
void setFromSeries(Imported& imported, Series series, const ImportOptions& options);

} // namespace lrlab::importing
