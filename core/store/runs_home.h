#pragma once

#include "core/project/project.h"

// The folder `NAME-runs` beside a project's file. It says whose it is, so that it can follow a rename.
namespace lrlab {

/// For a project that is being opened. If its runs lie under a name that it had before, they are moved; so
/// are those of a project that had this name before.
std::filesystem::path findRunsFolder(const std::filesystem::path& project);

/// Where the project's runs belong. It moves nothing.
std::filesystem::path runsFolderOf(const std::filesystem::path& project);

/// Makes way for the runs of a project that was saved under another's name. Returns where those that were
/// there went; empty when there were none, or another window is using them.
std::filesystem::path setRunsAside(const std::filesystem::path& folder);

/// Whether some window has the folder open.
bool isInUse(const std::filesystem::path& folder);

/// For the design of a run, a range test or a map. In a runs folder, data that lies beside the project is
/// named from there, so that they can all move together.
void writeStoredProject(const Project& project, const std::filesystem::path& file);

/// Removes those files, and the folder if that empties it.
void removeOwnFiles(const std::filesystem::path& folder, std::initializer_list<const char*> names);

/// Records the file as it is now. It does nothing where either is absent or the folder cannot be written.
void markOwner(const std::filesystem::path& folder, const std::filesystem::path& project);

} // namespace lrlab
