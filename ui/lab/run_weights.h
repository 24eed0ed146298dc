#pragma once

#include "ui/lab/lab.h"

namespace lrlab::ui {

/// Those that the run is judged by. Throws a runtime_error that says why, when the run has no weights to
/// give.
std::string finalWeights(const RunEntry& entry);

/// Writes the run's weights to a file that is named for its contents and its number, and returns its path. It
/// lies beside the project, or among the user's data when `projectPath` is empty.
std::filesystem::path keepWeights(const RunEntry& entry, const QString& projectPath);

/// The design with the model of `source`, starting from its weights in `file`. It gets a new head when the
/// classes differ.
Project startingFrom(const Plan& design, const Plan& source, const std::filesystem::path& file);

} // namespace lrlab::ui
