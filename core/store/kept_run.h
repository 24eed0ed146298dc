#pragma once

#include "core/logs/logged_run.h"
#include "core/store/run_folder.h"

// A run that is kept with its project: a folder as `train --out` writes it, and a `run.json` with what the
// window knows besides. docs/runs.md gives the format.
namespace lrlab {

inline constexpr int keptRunFormat = 1;

/// What the user and the window have said of a run.
struct RunCard {
    /// In place of the one that is made from its schedule; usually empty.
    std::string title;
    /// Such as `#1a2b3c`; empty for one that the window chooses.
    std::string color;
    bool visible = true;
    /// Newer runs do not crowd it out of the plots, and Remove Unpinned passes it over.
    bool pinned = false;
    std::string deviceName;
    /// The step at which it left another run, or 0.
    Step forkedAt = 0;
    /// Of the weights that it started from, if any.
    std::string startEdition;
    /// The forecast learns from it.
    bool teaches = false;

    bool operator==(const RunCard&) const = default;
};

struct KeptRun {
    RunCard card;
    ResultPtr result;
    /// The run's own plan, or the design that it is a try-out or a forecast of. Else null.
    PlanPtr design;
    /// The same plan under other seeds.
    std::vector<ResultPtr> repeats;
    /// Null unless it was trained elsewhere. Its copy is then kept in place of the other files.
    LogPtr log;
};

/// Writes the run as far as it has come. `run.json` comes last, so a folder without one holds no run.
void writeKeptRun(const std::filesystem::path& folder, const KeptRun& kept, RunFiles files = {});
/// For a run whose other files are there.
void writeRunCard(const std::filesystem::path& folder, const KeptRun& kept);
/// Writes only what differs from `before`, since another window may have changed the rest.
void amendRunCard(const std::filesystem::path& folder, KeptRun kept, const RunCard& before);
void writeRepeat(const std::filesystem::path& folder, const RunResult& repeat);

bool holdsKeptRun(const std::filesystem::path& folder);
/// Its plans' paths start at `home`, and its weights stay in their file. Throws an InputError at the file
/// that is damaged.
KeptRun readKeptRun(const std::filesystem::path& folder, const std::filesystem::path& home);

/// After this the folder holds no run, until `writeRunCard` makes it one again.
void removeRunCard(const std::filesystem::path& folder);
/// Removes the run's own files, and the folder if that empties it.
void removeKeptRun(const std::filesystem::path& folder);

} // namespace lrlab
