#include "core/tables/table_layout.h"

#include "core/base/input_error.h"
#include "core/tables/cell_number.h"
#include "core/tables/separator.h"
#include "core/tables/table_sample.h"

#include <algorithm>
#include <set>

namespace lrlab {
using namespace sampling;
namespace {

using Row = Sample::const_iterator;

std::size_t filledCells(const CsvRow& row) {
    return static_cast<std::size_t>(
        std::ranges::count_if(row.cells, [](const std::string& cell) { return !unpadded(cell).empty(); }));
}

/// The row's numbers, if they rise in equal steps as years and pandas' column numbers do.
std::vector<double> evenSteps(const CsvRow& row) {
    std::vector<double> numbers;
    for (const std::string& cell : row.cells) {
        if (const CellNumber number = cellNumber(cell)) {
            numbers.push_back(number.withPoint ? *number.withPoint : *number.withComma);
        }
    }
    for (std::size_t i = 1; i < numbers.size(); ++i) {
        if (const double step = numbers[i] - numbers[i - 1]; step < 1 || step != numbers[1] - numbers[0]) {
            return {};
        }
    }
    return numbers;
}

/// pandas numbers the columns that have no names, and leaves the corner above its index empty.
bool isNumberedHeader(const CsvRow& row) {
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
        if (row.cells[i] != (i == 0 ? "" : std::to_string(i - 1))) {
            return false;
        }
    }
    return row.cells.size() > 1;
}

/// Tells titles, names and values apart.
class TopFinder {
public:
    TopFinder(const Sample& rows, bool ofNumbers)
        : rows_(rows), ofNumbers_(ofNumbers), numeric_(numericColumns(rows)) {
        // Titles may outnumber a few rows of numbers, and be wider.
        auto first = ofNumbers
                         ? std::ranges::find_if(rows, [this](const CsvRow& row) { return holdsValues(row); })
                         : rows.begin();
        first = first == rows.end() ? rows.begin() : first;
        cells_ = usualWidth({first, rows.end()}, ofNumbers ? 1 : 2).cells;
        for (const CsvRow& row : std::span(first, rows.end())) {
            width_ = std::max(width_, row.cells.size() == cells_ ? filledWidth(row) : 0);
        }
    }

    /// The row of words that stands over the columns of numbers, and is fuller than any above it.
    Row plainHeader() const {
        auto header = rows_.end();
        std::size_t fullest = 0;
        for (auto row = rows_.begin(); row != rows_.end() && !(ofNumbers_ && holdsValues(*row)); ++row) {
            // Above the numbers, a row that has one is a title, and any other may be the header.
            if (ofNumbers_ ? hasNumber(*row) : row->cells.size() != cells_ && filledWidth(*row) != width_) {
                continue;
            }
            const std::size_t filled = filledCells(*row);
            const bool standsApart =
                ofNumbers_ || (header != rows_.end() && row == header + 1 && row->line > header->line + 1);
            if ((filled > fullest || (filled == fullest && standsApart)) && mayNameColumns(*row)) {
                header = row;
            }
            fullest = std::max(fullest, filled);
        }
        return header;
    }

    /// The first row that is not a title. Names just above the values are no title, even if too few.
    Row top(bool mayBeNames) const {
        for (auto row = rows_.begin(); row != rows_.end(); ++row) {
            const bool headsValues = mayBeNames && row + 1 != rows_.end() && row[1].line == row->line + 1 &&
                                     holdsValues(row[1]) && filledCells(*row) > 1;
            if (holdsValues(*row) || headsValues || !looksLikeTitle(*row)) {
                return row;
            }
        }
        return rows_.begin();
    }

    /// For a row that has numbers, or a table that has none.
    bool seemsToBeNames(Row top) const {
        // Rates and steps often rise evenly, so among them only pandas' own numbering is a header.
        if (ofNumbers_ && hasNumber(*top) && overNumbers(*top, isWord) <= overNumbers(*top, isNumber)) {
            return isNumberedHeader(*top);
        }
        std::size_t words = 0;
        std::size_t recurring = 0;
        for (std::size_t i = 0; i < top->cells.size(); ++i) {
            const auto repeats = [&](const CsvRow& row) {
                return i < row.cells.size() && unpadded(row.cells[i]) == unpadded(top->cells[i]);
            };
            words += isWord(top->cells[i]) ? 1 : 0;
            recurring += isWord(top->cells[i]) && std::any_of(top + 1, rows_.end(), repeats) ? 1 : 0;
        }
        if (!hasNumber(*top)) {
            const auto isAmount = [](const std::string& cell) {
                return static_cast<bool>(formattedNumber(cell));
            };
            return 2 * recurring < words && std::ranges::none_of(top->cells, isAmount);
        }
        if (overNumbers(*top, isWord) > overNumbers(*top, isNumber)) {
            return true;
        }
        const std::vector<double> steps = evenSteps(*top);
        const bool isOdd = top + 1 != rows_.end() && evenSteps(top[1]).size() < steps.size();
        const bool hasCorner = unpadded(top->cells.front()).empty();
        return isOdd && recurring == 0 &&
               steps.size() >= (hasCorner || overNumbers(*top, isWord) > 0 ? 2U : 3U) &&
               (words > 0 || (steps[0] == 0 && steps[1] == 1));
    }

private:
    /// Over numbers, a header need name only some of the columns, but one word over several is a title.
    bool mayNameColumns(const CsvRow& row) const {
        const bool isWide =
            ofNumbers_ ? !row.cells.front().starts_with("sep=") && (filledWidth(row) > 1 || width_ == 1)
                       : 2 * filledCells(row) >= width_ && !looksLikeTitle(row);
        return isWide && !hasNumber(row) && overNumbers(row, isWord) > 0;
    }

    bool holdsValues(const CsvRow& row) const {
        return overNumbers(row, isNumber) > 0 && overNumbers(row, isWord) == 0;
    }

    bool looksLikeTitle(const CsvRow& row) const {
        const std::size_t filled = filledCells(row);
        return row.cells.front().starts_with("sep=") ||
               (filledWidth(row) < width_ && (filled <= 2 || 2 * filled <= width_));
    }

    /// How many of the row's cells in columns of numbers are such.
    std::size_t overNumbers(const CsvRow& row, bool (*is)(const std::string&)) const {
        std::size_t count = 0;
        for (std::size_t i = 0; i < row.cells.size(); ++i) {
            count += numeric_[i] && is(row.cells[i]) ? 1 : 0;
        }
        return count;
    }

    const Sample& rows_;
    bool ofNumbers_;
    std::size_t cells_ = 0;
    /// Of the filled part of the usual rows.
    std::size_t width_ = 0;
    std::vector<bool> numeric_;
};

/// A name such as `lr/head ` ends in a user's text, whose spaces are padding only if other names have them
/// too.
bool isPadded(const Strings& header) {
    return std::ranges::any_of(header, [](const std::string& cell) {
        return cell.find('/') == std::string::npos && unpadded(cell) != cell;
    });
}

/// R's write.table gives its column of row names no place in the header.
bool startsWithRowNames(const CsvRow& header, std::span<const CsvRow> body, char separator) {
    std::set<std::string_view> names;
    return (separator == '\t' || separator == runOfBlanks) && header.cells.size() > 1 && !hasNumber(header) &&
           body.size() > 2 && body.front().line == header.line + 1 &&
           std::ranges::all_of(body, [&](const CsvRow& row) {
               return filledWidth(row) == header.cells.size() + 1 && names.insert(row.cells.front()).second;
           });
}

} // namespace

TableLayout layoutOf(const OpenText& text, const TableChoices& choices) {
    TableLayout layout{.separator =
                           choices.separator ? *choices.separator : findSeparator(text, choices.ofNumbers)};
    Sample rows = firstRows(text, layout.separator);
    if (CsvRow& first = rows.front();
        choices.hasHeader != false &&
        startsWithRowNames(first, std::span(rows).subspan(1), layout.separator)) {
        first.cells.insert(first.cells.begin(), "");
    }
    if (choices.ofNumbers && std::ranges::none_of(rows, hasNumber)) {
        throw InputError(cat("line ", rows.back().line), cat("expected rows of numbers by here, got ",
                                                             rowText(rows.back(), layout.separator)));
    }
    const TopFinder finder(rows, choices.ofNumbers);
    const auto header = finder.plainHeader();
    const auto top = header != rows.end() ? header : finder.top(choices.hasHeader.value_or(true));
    layout.headerIsGuessed = !choices.hasHeader && header == rows.end();
    layout.hasHeader = layout.headerIsGuessed ? finder.seemsToBeNames(top) : choices.hasHeader.value_or(true);
    layout.firstLine = top->line + (layout.hasHeader ? 1 : 0);
    layout.padded = !choices.ofNumbers || (layout.hasHeader && isPadded(top->cells));
    layout.titleNotice = titleNotice(rows, top);

    // A spreadsheet may add empty columns on the right.
    const std::span body(top + (layout.hasHeader ? 1 : 0), rows.end());
    std::size_t width = filledWidth(*top);
    for (const CsvRow& row : body) {
        width = std::max(width, std::min(filledWidth(row), top->cells.size()));
    }
    layout.names.resize(width);
    for (std::size_t i = 0; layout.hasHeader && i < width; ++i) {
        layout.names[i] = layout.padded ? join(split(unpadded(top->cells[i]), "\r\n"), " ") : top->cells[i];
    }
    layout.numeric = numericColumns(body);
    layout.numeric.resize(width);
    return layout;
}

} // namespace lrlab
