#pragma once

#include "core/data/running_moments.h"
#include "core/data/table/categories.h"
#include "core/data/table/counter_tally.h"
#include "core/data/table/date_tally.h"
#include "core/data/table/table_file.h"
#include "core/tables/cell_number.h"

#include <set>

namespace lrlab {

/// Whether the number can be trained on: it is finite, as a float too.
inline bool fitsFloat(double number) { return std::abs(number) <= std::numeric_limits<float>::max(); }

/// The smaller reading of `1,234`, for where it does not matter much.
std::optional<double> roughNumber(const CellNumber& readings);

/// What one pass over the file finds in a column.
struct ColumnTally {
    std::size_t column = 0;
    /// Different values are counted up to one more than this.
    std::size_t mostValues = 0;
    /// Even when its first rows are all numbers.
    bool countsValues = false;
    /// Nothing in it is refused.
    bool ignored = false;
    Categories values;
    DateTally dates;
    CounterTally counter;
    /// Of its numbers, if its name says that they are times.
    std::optional<Trend> trend;

    RunningMoments numbers;
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;
    bool allWhole = true;
    std::int64_t words = 0;
    std::int64_t gaps = 0;
    /// Gaps among numbers, and values among words.
    std::int64_t nones = 0;
    std::size_t firstWordLine = 0;
    std::string firstWord;
    std::set<std::string> someWords;
    /// Its first rows were all numbers, so its values are no longer counted.
    bool plainlyNumbers = false;
    Strings examples;

    std::optional<double> numberIn(const TableFile& file, const CsvRow& row) const;
    /// `number` is what `numberIn` gave, and `rowHash` is for the counter.
    void add(const TableFile& file, const CsvRow& row, std::optional<double> number,
             std::uint64_t rowHash = 0);

    bool hasTooManyValues() const { return values.size() > mostValues; }
    /// Whether any words that it has are strays.
    bool seemsToBeNumbers() const;
    /// Nearly as many values as rows, as an id or free text has.
    bool hardlyRepeats() const;
    /// `type` is as a report has it.
    ColumnReport report(const std::string& name, const std::string& type) const;
};

} // namespace lrlab
