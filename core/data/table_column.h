#pragma once

#include "core/data/inspection.h"
#include "core/data/table_file.h"

#include <cmath>
#include <set>
#include <unordered_map>

namespace lrlab {

/// The different values of a column, numbered as they first come.
class Categories {
public:
    /// Counts a row, and gives its value's number.
    std::size_t add(std::string name);

    std::size_t size() const { return found_.size(); }
    const std::vector<ClassReport>& found() const { return found_; }
    /// Each one's place when sorted: numbers by size, then words.
    std::vector<std::size_t> ranks() const;

private:
    std::unordered_map<std::string, std::size_t> numbers_;
    std::vector<ClassReport> found_;
};

/// A mean and a deviation, summed around the first value so that large values keep their spread.
class RunningMoments {
public:
    void add(double value) {
        origin_ = count_++ == 0 ? value : origin_;
        sum_ += value - origin_;
        squares_ += (value - origin_) * (value - origin_);
    }

    std::int64_t count() const { return count_; }
    double mean() const;
    double deviation() const;

private:
    std::int64_t count_ = 0;
    double origin_ = 0;
    double sum_ = 0;
    double squares_ = 0;
};

/// Whether the number can be trained on: it is finite, as a float too.
inline bool fitsFloat(double number) { return std::abs(number) <= std::numeric_limits<float>::max(); }

/// What one pass over the file finds in a column, in bounded memory.
struct ColumnTally {
    std::size_t column = 0;
    /// Different values are counted up to one more than this.
    std::size_t mostValues = 0;
    /// Even when its first rows are all numbers.
    bool countsValues = false;
    /// Nothing in it is refused.
    bool ignored = false;

    RunningMoments numbers;
    bool allWhole = true;
    std::int64_t words = 0;
    std::int64_t gaps = 0;
    /// Gaps among numbers, and values among words.
    std::int64_t nones = 0;
    std::size_t firstWordLine = 0;
    std::string firstWord;
    std::set<std::string> someWords;
    Categories values;
    /// Its first rows were all numbers, so its values are no longer counted.
    bool plainlyNumbers = false;
    Strings examples;

    void add(const TableFile& file, const CsvRow& row);

    bool hasTooManyValues() const { return values.size() > mostValues; }
    /// Whether any words that it has are strays.
    bool seemsToBeNumbers() const;
    /// Nearly as many values as rows, as an id or free text has.
    bool hardlyRepeats() const;
    ColumnReport report(const std::string& name, bool asNumbers) const;
};

} // namespace lrlab
