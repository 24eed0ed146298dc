#pragma once

#include "core/experiments/run.h"

namespace lrlab {

/// Makes the folder, before any time is spent on training. Throws an InputError when it cannot be written,
/// when it holds files of a run's names and is not a run, or when the run would overwrite one of its
/// `inputs`.
void prepareRunFolder(const std::filesystem::path& folder, const Strings& inputs);

/// Writes `project.json`, `metrics.csv` and, if the record has weights, `weights.safetensors`.
void writeRunFolder(const std::filesystem::path& folder, const Plan& plan, const RunRecord& record);

} // namespace lrlab
