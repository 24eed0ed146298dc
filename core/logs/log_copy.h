#pragma once

#include "core/base/json_fwd.h"
#include "core/logs/logged_run.h"

// The copy of a log that a project keeps, so that it opens when the log is gone.
namespace lrlab {

inline constexpr const char* logCopyName = "log.json";

/// Long series are thinned.
Json copyOf(const LoggedRun& log);
/// It is followed if its log is on this machine. Throws an InputError, or one of the JSON library's.
LogPtr logOfCopy(const Json& copy);

} // namespace lrlab
