#pragma once

#include "core/project/plan.h"

// Whether work that was stored still stands for a project.
namespace lrlab {

/// With its absolute paths free of links and dots.
std::optional<Spec> withRealPaths(std::optional<Spec> spec);
/// Whether the two are equal, but for how they spell their absolute paths.
bool sameFiles(const std::optional<Spec>& a, const std::optional<Spec>& b);

/// Whether both train alike, wherever their files were saved and whatever has happened to their data since.
bool sameDesign(const Project& a, const Project& b);
/// The same of their data and models alone.
bool sameTask(const Project& a, const Project& b);

/// A checksum of the weights that the plan starts from. Empty when it has none, or they are not on this
/// computer.
std::string startEditionOf(const Plan& plan);
/// Whether they are known to be others than when that `edition` was taken.
bool startHasChanged(const Plan& plan, const std::string& edition);

} // namespace lrlab
