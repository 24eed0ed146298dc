#pragma once

#include "core/base/json_fwd.h"
#include "core/tuning/tuning.h"

// A folder with a tuning's design and `tune.json`. docs/tune.md gives the format.
namespace lrlab {

inline constexpr const char* tuningFileName = "tune.json";

/// As `tune` prints it, and as it is stored.
Json reportJson(const Tuning& tuning);

bool holdsTuning(const std::filesystem::path& folder);
/// Writes atomically, over any earlier state of it.
void writeTuning(const std::filesystem::path& folder, const Tuning& tuning);
/// These throw an InputError at the file that is damaged. The design's paths start at `home`.
Tuning::Record readTuningRecord(const std::filesystem::path& folder);
std::shared_ptr<Tuning> readTuning(const std::filesystem::path& folder, const std::filesystem::path& home,
                                   SendRequest send);
/// Removes its own files, and the folder if that empties it.
void removeTuning(const std::filesystem::path& folder);

} // namespace lrlab
