// The layout of a table of records.
#include "core/base/cell_number.h"
#include "core/base/table_sample.h"

#include <algorithm>
#include <map>

namespace lrlab {
using namespace sampling;
namespace {

using Row = Sample::const_iterator;

struct Width {
    std::size_t cells = 0;
    std::size_t rows = 0;
};

/// The number of cells that most rows have, leaving aside rows of one cell.
Width usualWidth(const Sample& rows) {
    std::map<std::size_t, std::size_t> counts;
    Width usual{1, 0};
    for (const CsvRow& row : rows) {
        if (const std::size_t cells = row.cells.size(); cells > 1 && ++counts[cells] >= usual.rows) {
            usual = {cells, counts[cells]};
        }
    }
    return usual;
}

/// The one that cuts the rows most evenly. Between near equals the numbers decide, if there are any.
char findSeparator(const OpenText& text) {
    constexpr std::string_view separators = "\t;|,";
    std::vector<std::size_t> evenRows;
    for (const char separator : separators) {
        evenRows.push_back(usualWidth(soundRows(text, separator)).rows);
    }
    const auto best = std::ranges::max_element(evenRows);
    std::string close;
    for (std::size_t i = 0; i < separators.size(); ++i) {
        close.append(5 * evenRows[i] >= 4 * *best ? 1 : 0, separators[i]);
    }
    if (*best == 0) {
        return ',';
    }
    const char evenest = separators[static_cast<std::size_t>(best - evenRows.begin())];
    if (close.size() == 1) {
        return evenest;
    }
    const char byNumbers = separatorOfNumbers(text);
    const bool convinces = close.find(byNumbers) != std::string::npos &&
                           std::ranges::any_of(soundRows(text, byNumbers), hasNumber);
    return convinces ? byNumbers : evenest;
}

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

/// Tells titles, names and values apart.
class TopFinder {
public:
    explicit TopFinder(const Sample& rows)
        : rows_(rows), cells_(usualWidth(rows).cells), numeric_(numericColumns(rows)) {
        for (const CsvRow& row : rows) {
            width_ = std::max(width_, row.cells.size() == cells_ ? filledWidth(row) : 0);
        }
    }

    /// The row of words that stands over the columns of numbers, and is fuller than any above it.
    Row plainHeader() const {
        auto header = rows_.end();
        std::size_t fullest = 0;
        for (auto row = rows_.begin(); row != rows_.end(); ++row) {
            if (row->cells.size() != cells_ && filledWidth(*row) != width_) {
                continue;
            }
            const std::size_t filled = filledCells(*row);
            const bool standsApart =
                header != rows_.end() && row == header + 1 && row->line > header->line + 1;
            if ((filled > fullest || (filled == fullest && standsApart)) && 2 * filled >= width_ &&
                !hasNumber(*row) && overNumbers(*row, isWord) > 0 && !looksLikeTitle(*row)) {
                header = row;
            }
            fullest = std::max(fullest, filled);
        }
        return header;
    }

    /// The first row that is not a title. Names just above the values are no title, even if too few.
    Row top(bool mayBeNames) const {
        const auto holdsValues = [&](const CsvRow& row) {
            return overNumbers(row, isNumber) > 0 && overNumbers(row, isWord) == 0;
        };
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
    std::size_t cells_;
    /// Of the filled part of the usual rows.
    std::size_t width_ = 0;
    std::vector<bool> numeric_;
};

} // namespace

TableLayout layoutOfRecords(const OpenText& text, const TableChoices& choices) {
    TableLayout layout{.separator = choices.separator ? *choices.separator : findSeparator(text),
                       .padded = true};
    const Sample rows = firstRows(text, layout.separator);
    const TopFinder finder(rows);
    const auto header = finder.plainHeader();
    const auto top = header != rows.end() ? header : finder.top(choices.hasHeader.value_or(true));
    layout.headerIsGuessed = !choices.hasHeader && header == rows.end();
    layout.hasHeader = layout.headerIsGuessed ? finder.seemsToBeNames(top) : choices.hasHeader.value_or(true);
    layout.firstLine = top->line + (layout.hasHeader ? 1 : 0);
    layout.titleNotice = titleNotice(rows, top);

    // A spreadsheet may add empty columns on the right.
    const std::span body(top + (layout.hasHeader ? 1 : 0), rows.end());
    std::size_t width = filledWidth(*top);
    for (const CsvRow& row : body) {
        width = std::max(width, std::min(filledWidth(row), top->cells.size()));
    }
    layout.names.resize(width);
    for (std::size_t i = 0; layout.hasHeader && i < width; ++i) {
        layout.names[i] = join(split(unpadded(top->cells[i]), "\r\n"), " ");
    }
    layout.numeric = numericColumns(body);
    layout.numeric.resize(width);
    return layout;
}

} // namespace lrlab
