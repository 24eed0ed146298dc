#pragma once

#include "core/store/checkpoint.h"
#include "core/store/metrics_file.h"

namespace lrlab {

inline constexpr const char* projectFileName = "project.json";
inline constexpr const char* metricsFileName = "metrics.csv";
inline constexpr const char* weightsFileName = "weights.safetensors";
inline constexpr const char* checkpointFileName = "checkpoint.safetensors";
/// Only the runs that the window keeps have one.
inline constexpr const char* cardFileName = "run.json";

/// What a run's folder holds to go on from.
struct SavedRun {
    std::filesystem::path folder;
    /// The checkpoint's file.
    std::string checkpoint;
    CheckpointHeader header;
    InheritedRows rows;

    bool liesIn(const std::filesystem::path& other) const;
};

/// Throws an InputError, at the file concerned, when there is no whole checkpoint with its rows.
SavedRun readSavedRun(const std::filesystem::path& folder);

/// Makes the folder, before any time is spent on training. Throws an InputError when it cannot be written,
/// when it holds files of a run's names and is not a run of `train`, or when the run would overwrite one of
/// its `inputs`. `resumed` is null for a run from step 0.
void prepareRunFolder(const std::filesystem::path& folder, const Strings& inputs, const SavedRun* resumed);

/// Writes `project.json`, `metrics.csv`, and the weights and the checkpoint if the record has them.
/// `again` says that the folder holds this same run at an earlier step.
void writeRunFolder(const std::filesystem::path& folder, const Plan& plan, const RunRecord& record,
                    const SavedRun* resumed, bool again = false);

} // namespace lrlab
