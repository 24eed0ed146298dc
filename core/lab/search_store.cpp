#include "core/lab/search_store.h"

#include "core/base/cause.h"
#include "core/base/input_error.h"
#include "core/experiments/range_test_folder.h"
#include "core/tuning/tuning_folder.h"

#include <numeric>

namespace lrlab {
namespace fs = std::filesystem;
namespace {

constexpr const char* testPrefix = "range-test-";
constexpr const char* mapPrefix = "map-";
constexpr const char* tuningPrefix = "tune-";
constexpr std::chrono::seconds betweenWrites(3);

std::map<int, fs::path> foldersNamed(const fs::path& folder, std::string_view prefix) {
    std::map<int, fs::path> found;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
        const std::string name = entry.path().filename();
        const double number =
            name.starts_with(prefix) ? parseNumber(name.substr(prefix.size())).value_or(0) : 0;
        if (number >= 1 && number < 1e9 && entry.is_directory(absent)) {
            found[static_cast<int>(number)] = entry.path();
        }
    }
    return found;
}

/// The window draws one or two rising axes.
void requireDrawable(const LossMap& map, const fs::path& folder) {
    const auto rises = [](const MapAxis& axis) {
        const Bounds bounds = spacingBounds(axis.spacing);
        return axis.values.size() > 1 && bounds.holds(axis.values.front()) &&
               bounds.holds(axis.values.back()) &&
               std::ranges::adjacent_find(axis.values, std::greater_equal()) == axis.values.end();
    };
    if (map.axes().empty() || map.axes().size() > 2 || !std::ranges::all_of(map.axes(), rises)) {
        throw InputError(folder, "expected one or two axes, each with rising values");
    }
}

} // namespace

Strings SearchStore::read(const fs::path& home, Searches& searches, Tunings& tunings,
                          const SendRequest& send) {
    Strings faults;
    const auto readEach = [&](const char* prefix, const std::function<void(const fs::path&)>& readOne) {
        for (const auto& [number, folder] : foldersNamed(folder_, prefix)) {
            try {
                readOne(folder);
            } catch (const std::exception& error) {
                faults.emplace_back(causeOf(error));
            }
        }
    };
    readEach(testPrefix, [&](const fs::path& folder) {
        const int number = searches.add(readRangeTest(folder, home));
        tests_[number] = folder;
    });
    readEach(mapPrefix, [&](const fs::path& folder) {
        const std::shared_ptr<LossMap> map = MapFolder::readMap(folder, home, send);
        requireDrawable(*map, folder);
        StoredMap stored{folder, map, MapFolder(folder, *map)};
        maps_.emplace(searches.add(map), std::move(stored));
    });
    readEach(tuningPrefix, [&](const fs::path& folder) {
        const std::shared_ptr<Tuning> tuning = readTuning(folder, home, send);
        tunings_[tunings.add(tuning)] = {folder, tuning->record().outcomes.size()};
    });
    return faults;
}

void SearchStore::takeFrom(const fs::path& other) {
    for (const char* prefix : {testPrefix, mapPrefix, tuningPrefix}) {
        for (const auto& [number, folder] : foldersNamed(other, prefix)) {
            fs::rename(folder, claim(prefix));
        }
    }
}

void SearchStore::withdraw() {
    updateTests({});
    updateMaps({}, true);
    updateTunings({}, true);
}

fs::path SearchStore::claim(const char* prefix) const {
    fs::create_directories(folder_);
    const std::map<int, fs::path> taken = foldersNamed(folder_, prefix);
    int number = taken.empty() ? 1 : taken.rbegin()->first + 1;
    // Another window may take that one first.
    while (fs::exists(folder_ / cat(prefix, number)) ||
           !fs::create_directory(folder_ / cat(prefix, number))) {
        ++number;
    }
    return folder_ / cat(prefix, number);
}

void SearchStore::update(const Searches& searches, const Tunings& tunings, bool atOnce) {
    updateTests(searches.rangeTests());
    updateMaps(searches.maps(), atOnce);
    updateTunings(tunings.all(), atOnce);
}

void SearchStore::updateTests(const Searches::RangeTests& tests) {
    for (const auto& [number, test] : tests) {
        if (tests_.contains(number) || !test->done || test->failed || test->sweeps.empty()) {
            continue;
        }
        const fs::path folder = claim(testPrefix);
        try {
            writeRangeTest(folder, *test);
        } catch (const std::exception&) {
            removeRangeTest(folder);
            throw;
        }
        tests_[number] = folder;
    }
    for (auto stored = tests_.begin(); stored != tests_.end();) {
        if (!tests.contains(stored->first)) {
            removeRangeTest(stored->second);
        }
        stored = tests.contains(stored->first) ? std::next(stored) : tests_.erase(stored);
    }
}

void SearchStore::updateMaps(const Searches::Maps& maps, bool atOnce) {
    for (const auto& [number, map] : maps) {
        if (!maps_.contains(number) && map->settledCount() > 0) {
            const fs::path folder = claim(mapPrefix);
            try {
                maps_.emplace(number, StoredMap{folder, map, MapFolder(folder, *map)});
            } catch (const std::exception&) {
                MapFolder::remove(folder);
                throw;
            }
        }
    }
    const auto now = std::chrono::steady_clock::now();
    for (auto next = maps_.begin(); next != maps_.end();) {
        auto& [number, stored] = *next;
        if (!maps.contains(number)) {
            MapFolder::remove(stored.folder);
            next = maps_.erase(next);
            continue;
        }
        if ((atOnce || stored.map->done() || now > mapDue_) && stored.rows.save()) {
            mapDue_ = now + betweenWrites;
        }
        ++next;
    }
}

void SearchStore::updateTunings(const Tunings::All& tunings, bool atOnce) {
    const auto now = std::chrono::steady_clock::now();
    for (const auto& [number, tuning] : tunings) {
        const std::size_t known = tuning->record().outcomes.size();
        const bool isNew = !tunings_.contains(number);
        if (known == (isNew ? 0 : tunings_[number].written) ||
            !(atOnce || tuning->done() || now > tuningDue_)) {
            continue;
        }
        const fs::path folder = isNew ? claim(tuningPrefix) : tunings_[number].folder;
        try {
            writeTuning(folder, *tuning);
        } catch (const std::exception&) {
            if (isNew) {
                removeTuning(folder);
            }
            throw;
        }
        tunings_[number] = {folder, known};
        tuningDue_ = now + betweenWrites;
    }
    for (auto stored = tunings_.begin(); stored != tunings_.end();) {
        if (!tunings.contains(stored->first)) {
            removeTuning(stored->second.folder);
        }
        stored = tunings.contains(stored->first) ? std::next(stored) : tunings_.erase(stored);
    }
}

double trainingTimeOf(const LossMap& map) {
    return std::transform_reduce(map.cells().begin(), map.cells().end(), 0.0, std::plus(),
                                 std::mem_fn(&MapCell::seconds));
}

} // namespace lrlab
