#pragma once

#include "core/import/import.h"
#include "core/logs/logged_run.h"

namespace lrlab {

/// A design with the log's rate. Throws as `importFile` does.
Imported importLog(const LoggedRun& log, const ImportOptions& options);

/// The export for the trainer that wrote it; empty where the log does not tell.
std::string exportTargetOf(const LoggedRun& log);

} // namespace lrlab
