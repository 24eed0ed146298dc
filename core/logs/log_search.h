#pragma once

#include "core/logs/log_format.h"

namespace lrlab {

namespace limits {

inline constexpr std::size_t logFolderEntries = 500'000;

} // namespace limits

/// The runs of a file, or of a folder and those in it, each with a name of its own. Throws an InputError when
/// there is none, or more than `mostEntries` files and folders to look through.
std::vector<FoundRun> findRuns(const std::filesystem::path& path,
                               std::size_t mostEntries = limits::logFolderEntries);

/// The one of that name, or with no name the only one. Throws an InputError that offers the nearest.
const FoundRun& runNamed(const std::vector<FoundRun>& runs, const std::string& name);

/// Tells a log from data, a config or a table of rates at a glance. A table must have steps and a loss.
bool looksLikeLog(const std::filesystem::path& path);

} // namespace lrlab
