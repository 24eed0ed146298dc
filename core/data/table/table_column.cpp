#include "core/data/table/table_column.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

constexpr std::size_t mostExamples = 3;
/// The report of a very wide table must still fit in a message.
constexpr std::size_t columnsWithExamples = 1000;
/// With as many different words a column may be text, though most of it is digits, as ticket numbers are.
constexpr std::size_t manyWords = 10;
constexpr std::int64_t convincingNumbers = 200;

std::string shortened(std::string_view cell) {
    const std::string quoted = quote(cell);
    return quoted.substr(1, quoted.size() - 2);
}

} // namespace

std::optional<double> roughNumber(const CellNumber& readings) {
    const auto& [withPoint, withComma] = readings;
    if (withPoint && withComma) {
        return std::abs(*withPoint) < std::abs(*withComma) ? withPoint : withComma;
    }
    return withPoint ? withPoint : withComma;
}

std::optional<double> ColumnTally::numberIn(const TableFile& file, const CsvRow& row) const {
    const Table& table = file.table();
    const bool exactly = !ignored && (words == 0 || table.isNumeric(column));
    const std::optional<double> number =
        exactly ? table.numberIfAny(row, column) : roughNumber(table.readingsOf(row.cells[column]));
    return number && fitsFloat(*number) ? number : std::nullopt;
}

void ColumnTally::add(const TableFile& file, const CsvRow& row, std::optional<double> number,
                      std::uint64_t rowHash) {
    const std::string& cell = row.cells[column];
    if (dates.isOpen()) {
        dates.add(cell, row.line);
    }
    if (trend) {
        trend->add(number);
    }
    if (counter.isOpen() && number) {
        counter.add(*number, rowHash);
    } else if (counter.isOpen() && !isGap(cell)) {
        counter.ruleOut();
    }
    if (number) {
        numbers.add(*number);
        lowest = std::min(lowest, *number);
        highest = std::max(highest, *number);
        allWhole = allWhole && *number == std::floor(*number);
        if (plainlyNumbers) {
            return;
        }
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

ColumnReport ColumnTally::report(const std::string& name, const std::string& type) const {
    if (type == "date") {
        return {.name = name, .type = type, .role = "input", .missing = dates.gaps(), .examples = examples};
    }
    if (type == "number") {
        return {name, "number", "input", gaps + nones, numbers.mean(), numbers.deviation(), 0, examples};
    }
    const auto categories = static_cast<std::int64_t>(values.size()) + (gaps > 0 ? 1 : 0);
    return {name, "category", "input", gaps, 0, 0, categories, examples};
}

} // namespace lrlab
