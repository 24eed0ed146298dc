#pragma once

#include "core/lab/run_entry.h"

#include <set>

namespace lrlab {

/// A card's run in a folder, and how much of it has been written there.
class StoredRun {
public:
    /// Nothing is written yet.
    explicit StoredRun(std::filesystem::path folder) : folder_(std::move(folder)) {}
    /// Reads the folder into `entry`, all but its number. Throws as `readKeptRun` does.
    StoredRun(std::filesystem::path folder, const std::filesystem::path& home, RunEntry& entry);

    /// Writes what has changed.
    void update(const RunEntry& entry);
    /// Whether the entry has steps, seeds, a title or a pin that the folder lacks.
    bool isBehind(const RunEntry& entry) const;
    /// Whether the log of a run that is still going has been written lately.
    bool isRecentFor(const LoggedRun& log) const;
    /// The folder then holds no run, but its files wait for an `update`.
    void withdraw();
    bool withdrawn() const { return !card_; }
    const std::filesystem::path& folder() const { return folder_; }

private:
    using Extent = std::pair<Step, std::optional<RunStatus>>;
    static Extent extentOf(const RunResult& result) { return {result.steps(), result.status}; }
    /// It stays the same when a log is only read again.
    using LogState = std::tuple<LogSettings, std::vector<std::pair<Step, std::string>>, bool>;
    static LogState stateOf(const LoggedRun& log);
    void updateLog(const KeptRun& kept);
    bool lacksSteps(const RunResult& result) const;
    bool lacks(const ResultPtr& repeat) const;

    std::filesystem::path folder_;
    std::optional<Extent> written_;
    std::optional<LogState> writtenLog_;
    std::optional<RunCard> card_;
    std::set<RunId> repeats_;
    std::chrono::steady_clock::time_point logWrittenAt_;
};

/// False for the run that follows the design, which the next edit replaces, and for one with no steps.
bool isKept(const RunEntry& entry);

/// The folders in it that hold runs, by the numbers that they are named for.
std::map<int, std::filesystem::path> runFoldersIn(const std::filesystem::path& folder);

} // namespace lrlab
