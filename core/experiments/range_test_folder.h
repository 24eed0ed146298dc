#pragma once

#include "core/base/json_fwd.h"
#include "core/experiments/range_test.h"

// A folder with a range test's design and `range-test.json`. docs/range-finder.md gives the format.
namespace lrlab {

/// As `find` prints them, and as they are stored.
Json trialJson(const RangeTest::Trial& trial);
Json remediesJson(const std::vector<Remedy>& remedies);

void writeRangeTest(const std::filesystem::path& folder, const RangeTest& test);
/// Its paths start at `home`. Throws an InputError at the file that is damaged.
RangeTest readRangeTest(const std::filesystem::path& folder, const std::filesystem::path& home);
/// Removes its own files, and the folder if that empties it.
void removeRangeTest(const std::filesystem::path& folder);

} // namespace lrlab
