#pragma once

#include "core/import/series.h"

namespace lrlab::importing {

/// A row of a log that has steps.
struct LogRow {
    Step step = 0;
    std::optional<double> epoch;
    bool hasRate = false;
};

/// If the rate is logged once an epoch, makes each value hold for its epoch, and the run last to the last
/// row. `isLightnings` says that the column is named as its monitor does. Returns whether it was so.
bool holdForEpochs(Series& series, const std::vector<LogRow>& rows, bool isLightnings);

} // namespace lrlab::importing
