#pragma once

#include "core/project/project.h"

namespace lrlab {

/// Throws an InputError when writing `output` would change what the project reads: its data, weights or
/// script, a file that the script names, or `projectFile`, which may be empty.
void requireUnread(const std::filesystem::path& output, const Project& project,
                   const std::filesystem::path& projectFile);

} // namespace lrlab
