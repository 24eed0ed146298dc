#pragma once

#include "core/logs/logged_run.h"

namespace CLI {
class App;
}

// What the commands that read a log share.
namespace lrlab::cli {

/// Adds the log's path as the next argument, and the flags that choose its run and its rate.
void addLogOptions(CLI::App& command, const char* argument, LogSettings& settings);
void addSeriesOption(CLI::App& command, const char* flag, std::optional<Strings>& names, const char* help);

/// Prints its notices. Errors name its path.
LogPtr readNamedLog(const LogSettings& settings, std::optional<Step> designEpoch = {});

} // namespace lrlab::cli
