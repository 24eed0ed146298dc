#include "core/data/table_column.h"

#include "core/tables/cell_number.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lrlab {
namespace {

constexpr std::size_t mostExamples = 3;
/// The report of a very wide table must still fit in a message.
constexpr std::size_t columnsWithExamples = 1000;
/// With as many different words a column may be text, though most of it is digits, as ticket numbers are.
constexpr std::size_t manyWords = 10;
constexpr std::int64_t convincingNumbers = 200;

/// The smaller reading of `1,234`, for where it does not matter much.
std::optional<double> roughNumber(const CellNumber& readings) {
    const auto& [withPoint, withComma] = readings;
    if (withPoint && withComma) {
        return std::abs(*withPoint) < std::abs(*withComma) ? withPoint : withComma;
    }
    return withPoint ? withPoint : withComma;
}

std::string shortened(std::string_view cell) {
    const std::string quoted = quote(cell);
    return quoted.substr(1, quoted.size() - 2);
}

} // namespace

std::size_t Categories::add(std::string name) {
    const auto [place, isNew] = numbers_.try_emplace(std::move(name), found_.size());
    if (isNew) {
        found_.push_back({place->first, 0});
    }
    ++found_[place->second].rows;
    return place->second;
}

std::vector<std::size_t> Categories::ranks() const {
    std::vector<std::tuple<double, std::string_view, std::size_t>> sorted;
    for (const ClassReport& one : found_) {
        const std::optional<double> number = roughNumber(cellNumber(one.name));
        sorted.emplace_back(number && fitsFloat(*number) ? *number : HUGE_VAL, one.name, sorted.size());
    }
    std::ranges::sort(sorted);
    std::vector<std::size_t> ranks(sorted.size());
    for (std::size_t rank = 0; rank < sorted.size(); ++rank) {
        ranks[std::get<2>(sorted[rank])] = rank;
    }
    return ranks;
}

double RunningMoments::mean() const { return count_ > 0 ? origin_ + sum_ / static_cast<double>(count_) : 0; }

double RunningMoments::deviation() const {
    const auto count = static_cast<double>(std::max<std::int64_t>(count_, 1));
    return std::sqrt(std::max(0.0, squares_ / count - (sum_ / count) * (sum_ / count)));
}

void ColumnTally::add(const TableFile& file, const CsvRow& row) {
    const Table& table = file.table();
    const std::string& cell = row.cells[column];
    const bool exactly = !ignored && (words == 0 || table.isNumeric(column));
    const std::optional<double> number =
        exactly ? table.numberIfAny(row, column) : roughNumber(table.readingsOf(cell));
    if (number && fitsFloat(*number)) {
        numbers.add(*number);
        if (plainlyNumbers) {
            return;
        }
        allWhole = allWhole && *number == std::floor(*number);
        plainlyNumbers = !countsValues && words == 0 && numbers.count() >= convincingNumbers;
    } else if (isMissing(cell, false)) {
        ++gaps;
        return;
    } else if (isGap(cell)) {
        ++nones;
    } else {
        if (words++ == 0) {
            firstWordLine = row.line;
            firstWord = unpadded(cell);
        }
        if (someWords.size() < manyWords) {
            someWords.emplace(unpadded(cell));
        }
    }
    if (!hasTooManyValues()) {
        values.add(ignored ? std::string(unpadded(cell)) : file.category(row, column));
    }
    if (examples.size() < mostExamples && column < columnsWithExamples) {
        examples.push_back(shortened(unpadded(cell)));
    }
}

bool ColumnTally::seemsToBeNumbers() const {
    if (plainlyNumbers || words == 0) {
        return numbers.count() > 0 || nones == 0;
    }
    if (someWords.size() == manyWords) {
        return numbers.count() > 5 * words;
    }
    return numbers.count() > words || values.size() > someWords.size() + manyWords;
}

bool ColumnTally::hardlyRepeats() const {
    const std::int64_t filled = numbers.count() + words + nones;
    const auto different = static_cast<std::int64_t>(values.size());
    return (different > 20 && 2 * different > filled) || (different >= 8 && 10 * different >= 9 * filled);
}

ColumnReport ColumnTally::report(const std::string& name, bool asNumbers) const {
    if (asNumbers) {
        return {name, "number", "input", gaps + nones, numbers.mean(), numbers.deviation(), 0, examples};
    }
    const auto categories = static_cast<std::int64_t>(values.size()) + (gaps > 0 ? 1 : 0);
    return {name, "category", "input", gaps, 0, 0, categories, examples};
}

} // namespace lrlab
