#pragma once

#include "core/base/input_error.h"
#include "core/logs/logged_run.h"

namespace lrlab {

/// The path has several runs, and none was named. The text names no flag or dialog.
struct SeveralRuns : InputError {
    explicit SeveralRuns(std::vector<ListedRun> found);

    std::vector<ListedRun> runs;
};

/// Reads all that there is now of a log on this machine. Throws an InputError, which leaves naming the path
/// to the caller.
LogPtr readLog(LogSettings settings, std::optional<Step> designEpoch = {});

} // namespace lrlab
