#pragma once

#include "core/project/project.h"

namespace lrlab {

inline constexpr int projectFormat = 1;

struct ProjectFile {
    Project project;
    /// The text has `//` comments, which a `Project` does not hold.
    bool hasComments = false;
};

/// Checks syntax, keys and types, and throws InputError. `makePlan` checks the values.
ProjectFile parseProject(std::string_view bytes);
/// Relative paths start at the real file, if `path` is a link. The project of a run that was stored in format
/// 1 gets the reading of its data spelled out.
ProjectFile readProject(const std::filesystem::path& path);

std::string projectText(const Project& project);

/// Writes atomically, with relative paths adjusted to the new place.
void writeProject(const Project& project, const std::filesystem::path& path);

} // namespace lrlab
