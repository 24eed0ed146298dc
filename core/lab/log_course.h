#pragma once

#include "core/export/export_target.h"
#include "core/logs/audit.h"

namespace lrlab {

/// Where a logged run stands on the design on screen.
struct LogCourse {
    /// Empty when its rate cannot be checked, and `reason` then says why not.
    std::optional<Audit> audit;
    std::string reason;
    /// Of the run.
    Step taken = 0;
    /// The steps that it is to take; 0 when neither its log nor the design shows that.
    Step length = 0;
    /// The design's steps that are behind the run, and so are not to be changed.
    Step settled = 0;
    /// Nothing speaks against this being the run's design.
    bool isOnCourse = false;
    /// It has come to the design's end, and the next edit is for another run.
    bool isOver = false;
    /// What is to come can be changed, if need be from the logged rates.
    bool isOpenToChange = false;
    /// Its rate has fallen to next to nothing.
    bool isSpent = false;
};

LogCourse courseOf(const Plan& design, const LoggedRun& log);

/// Whether the past is to be locked with nobody asking: the run is in progress, and has shown that it follows
/// the design.
bool callsForLock(const LogCourse& course, const LoggedRun& log);

/// For a design that is the run's own until `step`.
ResumePoint resumePointOf(const LoggedRun& log, Step step);

} // namespace lrlab
