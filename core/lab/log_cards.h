#pragma once

#include "core/lab/run_list.h"

// The cards of runs that are trained elsewhere.
namespace lrlab {

/// Returns its number.
int addLog(RunList& runs, const LogPtr& log);

/// Null when no card has it.
const RunEntry* cardOf(const RunList& runs, const LoggedRun& log);

/// Gives each card its log's result as it is now. Returns whether any has changed, of which nobody is told.
bool refreshLogs(RunList& runs);

} // namespace lrlab
