#pragma once

#include "core/experiments/map_folder.h"
#include "core/lab/searches.h"
#include "core/lab/tunings.h"

#include <chrono>

namespace lrlab {

/// Mirrors a project's range tests, maps and tunings in `range-test-N`, `map-N` and `tune-N`, among its runs.
class SearchStore {
public:
    /// Nothing is read or written yet.
    explicit SearchStore(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Adds what is stored, with paths that start at `home`, and returns the faults of what could not be
    /// read.
    Strings read(const std::filesystem::path& home, Searches& searches, Tunings& tunings,
                 const SendRequest& send);
    /// Moves in what another has stored, for `read` to find.
    void takeFrom(const std::filesystem::path& other);
    /// Removes all that it has read or written.
    void withdraw();
    /// Writes what is new and removes what has gone. Work in progress waits a few seconds between writes,
    /// unless `atOnce`.
    void update(const Searches& searches, const Tunings& tunings, bool atOnce);

private:
    struct StoredMap {
        std::filesystem::path folder;
        std::shared_ptr<LossMap> map;
        MapFolder rows;
    };

    struct StoredTuning {
        std::filesystem::path folder;
        /// How many outcomes it has.
        std::size_t written = 0;
    };

    void updateTests(const Searches::RangeTests& tests);
    void updateMaps(const Searches::Maps& maps, bool atOnce);
    void updateTunings(const Tunings::All& tunings, bool atOnce);
    std::filesystem::path claim(const char* prefix) const;

    std::filesystem::path folder_;
    /// By their numbers in the lab.
    std::map<int, std::filesystem::path> tests_;
    std::map<int, StoredMap> maps_;
    std::map<int, StoredTuning> tunings_;
    std::chrono::steady_clock::time_point mapDue_;
    std::chrono::steady_clock::time_point tuningDue_;
};

/// The time that its cells took to train.
double trainingTimeOf(const LossMap& map);

} // namespace lrlab
