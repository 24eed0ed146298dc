#include "core/base/table_layout.h"

#include "core/base/cell_number.h"
#include "core/base/input_error.h"
#include "core/base/table_sample.h"

#include <algorithm>

namespace lrlab {
using namespace sampling;
namespace {

/// Whether rows such as `0,001` are one number each. `whole` has them uncut, and `cut` cut at commas.
bool isOneColumn(const Sample& whole, const Sample& cut) {
    const auto first = std::ranges::find_if(whole, hasNumber);
    const auto isSplit = [](const CsvRow& row) { return row.cells.size() > 1; };
    if (whole.size() != cut.size() || first == whole.end()) {
        return false;
    }
    const auto body = std::span(cut).subspan(static_cast<std::size_t>(first - whole.begin()));
    const auto lone = static_cast<std::size_t>(std::count_if(first, whole.end(), [](const CsvRow& row) {
        return cellNumber(row.cells.front()).withComma.has_value();
    }));
    if (2 * lone <= body.size() || std::ranges::none_of(body, isSplit)) {
        return false;
    }
    if (first != whole.begin()) {
        return !isSplit(cut[cut.size() - body.size() - 1]);
    }
    const auto start = [](const CsvRow& row) { return cellNumber(row.cells.front()).withPoint; };
    const bool countsUp = std::ranges::adjacent_find(body, std::greater_equal(), start) == body.end();
    if (countsUp && lone == body.size() && std::ranges::all_of(body, isSplit)) {
        throw InputError(cat("line ", first->line),
                         cat(quote(first->cells.front()), " could be two columns, or one number with a ",
                             "decimal comma; add a first row that names the columns"));
    }
    return !countsUp;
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

void nameColumns(const Strings& header, TableLayout& layout) {
    // A name such as `lr/head ` ends in a user's text, whose spaces belong to it.
    layout.padded = std::ranges::any_of(header, [](const std::string& cell) {
        return cell.find('/') == std::string::npos && unpadded(cell) != cell;
    });
    for (const std::string& cell : header) {
        layout.names.emplace_back(layout.padded ? unpadded(cell) : cell);
    }
}

void findHeader(const Sample& rows, TableLayout& layout) {
    const auto isData = [&](const CsvRow& row) {
        for (std::size_t i = 0; i < row.cells.size(); ++i) {
            if (layout.numeric[i] && isWord(row.cells[i])) {
                return false;
            }
        }
        return hasNumber(row);
    };
    auto data = std::ranges::find_if(rows, isData);
    data = data == rows.end() ? std::ranges::find_if(rows, hasNumber) : data;
    // The fullest row of words, and of equals the last. One word over several columns is a title.
    auto header = isNumberedHeader(*data) ? data : rows.end();
    std::ptrdiff_t mostWords = 1;
    for (auto row = rows.begin(); row != data; ++row) {
        const std::ptrdiff_t words = std::ranges::count_if(row->cells, isWord);
        if (words >= mostWords && !row->cells.front().starts_with("sep=") && !hasNumber(*row) &&
            (filledWidth(*row) > 1 || filledWidth(*data) == 1)) {
            header = row;
            mostWords = words;
        }
    }
    const bool hasHeader = header != rows.end();
    const auto top = hasHeader ? header : std::ranges::find_if(rows, [](const CsvRow& row) {
        return hasNumber(row) || std::ranges::none_of(row.cells, isWord);
    });
    layout.firstLine = top->line + (hasHeader ? 1 : 0);
    layout.hasHeader = hasHeader;
    nameColumns(hasHeader ? header->cells : Strings(data->cells.size()), layout);
    layout.titleNotice = titleNotice(rows, top);
}

} // namespace

char sampling::separatorOfNumbers(const OpenText& text) {
    const auto rowsWithNumbers = [](const Sample& rows) {
        return std::ranges::count_if(
            rows, [](const CsvRow& row) { return row.cells.size() > 1 && hasNumber(row); });
    };
    const Sample byComma = soundRows(text, ',');
    // Commas come last, since decimal ones cut the rows of other tables too.
    for (const char separator : {'\t', ';', '|'}) {
        if (2 * rowsWithNumbers(soundRows(text, separator)) > rowsWithNumbers(byComma)) {
            return separator;
        }
    }
    return isOneColumn(soundRows(text, ';'), byComma) ? ';' : ',';
}

TableLayout layoutOfNumbers(const OpenText& text) {
    TableLayout layout{.separator = separatorOfNumbers(text)};
    const Sample rows = firstRows(text, layout.separator);
    if (std::ranges::none_of(rows, hasNumber)) {
        throw InputError(cat("line ", rows.back().line),
                         cat("expected rows of numbers by here, got ",
                             quote(join(rows.back().cells, std::string(1, layout.separator)))));
    }
    layout.numeric = numericColumns(rows);
    findHeader(rows, layout);
    layout.numeric.resize(layout.names.size());
    return layout;
}

} // namespace lrlab
