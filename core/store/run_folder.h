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
    RunResult rows;

    bool liesIn(const std::filesystem::path& other) const;
};

/// Throws an InputError, at the file concerned, when there is no whole checkpoint with its rows.
SavedRun readSavedRun(const std::filesystem::path& folder);

/// Makes the folder, before any time is spent on training. Throws an InputError when it cannot be written,
/// when it holds files of a run's names and is not a run of `train`, or when the run would overwrite one of
/// its `inputs`. `resumed` is null for a run from step 0.
void prepareRunFolder(const std::filesystem::path& folder, const Strings& inputs, const SavedRun* resumed);

/// A run's files, each empty where it has none.
struct RunFiles {
    std::string_view weights;
    std::string_view checkpoint;
};

/// Writes `metrics.csv`, the result's plan as `project.json`, and the files. `again` says that the folder
/// holds this same run at an earlier step.
void writeRunFolder(const std::filesystem::path& folder, const RunResult& result, RunFiles files,
                    const SavedRun* resumed = nullptr, bool again = false);

} // namespace lrlab
