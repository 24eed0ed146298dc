#pragma once

#include "core/store/checkpoint.h"
#include "core/store/metrics_file.h"

namespace lrlab {

inline constexpr const char* projectFileName = "project.json";
inline constexpr const char* metricsFileName = "metrics.csv";
inline constexpr const char* weightsFileName = "weights.safetensors";
inline constexpr const char* averageFileName = "weights_ema.safetensors";
inline constexpr const char* checkpointFileName = "checkpoint.safetensors";
/// Only the runs that the window keeps have one.
inline constexpr const char* cardFileName = "run.json";

/// Of a run or a map; empty when its file is gone or damaged.
std::optional<Project> projectIn(const std::filesystem::path& folder);

/// What a run's folder holds to go on from.
struct SavedRun {
    std::filesystem::path folder;
    /// The checkpoint's file.
    std::string checkpoint;
    CheckpointHeader header;
    RunResult rows;
    /// As it was run.
    std::optional<Project> project;
    /// Why it already differs from an unbroken run; empty when it does not.
    std::string inexact;

    bool liesIn(const std::filesystem::path& other) const;
};

/// Throws an InputError, at the file concerned, when there is no whole checkpoint with its rows.
SavedRun readSavedRun(const std::filesystem::path& folder);

/// Makes the folder, before any time is spent on training. Throws an InputError when it cannot be written,
/// when it holds files of a run's names and is not a run of `train`, or when the run would overwrite what the
/// project reads, as `requireUnread` has it. `resumed` is null for a run from step 0.
void prepareRunFolder(const std::filesystem::path& folder, const Project& project,
                      const std::filesystem::path& projectFile, const SavedRun* resumed);

/// Copies the run that the folder holds to a new `earlier/NUMBER` in it, and returns that. Empty when it
/// holds none.
std::filesystem::path keepEarlierRun(const std::filesystem::path& folder);
/// Removes that copy if the folder's run is the same over again, and says whether it did.
bool dropIfRepeated(const std::filesystem::path& earlier, const std::filesystem::path& folder);

/// A run's files, each empty where it has none.
struct RunFiles {
    std::string_view weights;
    std::string_view checkpoint;
    std::string_view average;
};

/// Writes `metrics.csv`, the result's plan as `project.json`, and the files. `again` says that the folder
/// holds this same run at an earlier step.
void writeRunFolder(const std::filesystem::path& folder, const RunResult& result, RunFiles files,
                    const SavedRun* resumed = nullptr, bool again = false);

} // namespace lrlab
