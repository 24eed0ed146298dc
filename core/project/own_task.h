#pragma once

#include "core/project/plan.h"

// Projects that train on the user's own data, or their own model.
namespace lrlab {

/// What the project's description is of: its rows or its script, with absolute paths. Empty when all of its
/// task is built in.
std::optional<Spec> subjectOf(const Project& project);

/// The path of a `python` model's script; empty for any other spec.
std::string scriptOf(const std::optional<Spec>& spec);

/// The name of the subject's file or folder.
std::string fileNameOf(const Spec& subject);

/// Whether they differ in more than the noise of timing.
bool differs(const Description& a, const Description& b);

/// The project with its groups fitted to what was found.
Project withDescription(Project project, Description described);

/// The design on that data, under a model that suits it. A run that new data would make only a few steps
/// long is lengthened. Paths in `data` are absolute, or start at the project's folder.
Project withOwnData(const Plan& plan, Spec data, const DataInfo& info);

Project withScript(const Plan& plan, Spec model, Description described);

/// The project with its data or script and its config named from `folder`, if they lie in there, so that they
/// can move together.
Project withNearSubject(Project project, const std::filesystem::path& folder);

/// For one who may not run a script. A script that the project does not describe is left out, and data that
/// is at hand is read afresh.
Project withoutRunningScript(Project project);

/// Whether the two have the same data or script, as it was at different times.
bool fileHasChanged(const Project& a, const Project& b);

/// The field of a data set or a script that names its file.
const char* pathFieldOf(const Spec& subject);

} // namespace lrlab
