#pragma once

#include "core/experiments/map_folder.h"
#include "core/lab/searches.h"

#include <chrono>

namespace lrlab {

/// Mirrors a project's range tests and maps in `range-test-N` and `map-N`, among its runs.
class SearchStore {
public:
    /// Nothing is read or written yet.
    explicit SearchStore(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Adds what is stored to `searches`, and returns the faults of what could not be read.
    Strings read(Searches& searches, const SendRequest& send);
    /// Writes what is new and removes what has gone. A map in progress waits a few seconds between writes,
    /// unless `atOnce`.
    void update(const Searches& searches, bool atOnce);

private:
    struct StoredMap {
        std::filesystem::path folder;
        std::shared_ptr<LossMap> map;
        MapFolder rows;
    };

    void updateTests(const Searches::RangeTests& tests);
    void updateMaps(const Searches::Maps& maps, bool atOnce);
    std::filesystem::path claim(const char* prefix) const;

    std::filesystem::path folder_;
    /// By their numbers in the lab.
    std::map<int, std::filesystem::path> tests_;
    std::map<int, StoredMap> maps_;
    std::chrono::steady_clock::time_point due_;
};

/// The time that its cells took to train.
double trainingTimeOf(const LossMap& map);

} // namespace lrlab
