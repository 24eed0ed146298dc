#include "core/base/table.h"

#include "core/base/cell_number.h"
#include "core/base/input_error.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace lrlab {
namespace {

using Rows = std::vector<CsvRow>;

/// The layout is worked out from this many rows.
constexpr std::size_t sampleRows = 200;

bool isNumber(const std::string& cell) { return static_cast<bool>(cellNumber(cell)); }
bool isWord(const std::string& cell) { return !isGap(cell) && !isNumber(cell); }
bool hasNumber(const CsvRow& row) { return std::ranges::any_of(row.cells, isNumber); }

std::size_t filledWidth(const CsvRow& row) {
    const auto last = std::find_if(row.cells.rbegin(), row.cells.rend(),
                                   [](const std::string& cell) { return !unpadded(cell).empty(); });
    return static_cast<std::size_t>(row.cells.rend() - last);
}

/// Up to the first bad quotation mark, which under a wrong separator may come early.
Rows firstRows(std::string_view text, char separator) {
    Rows rows;
    try {
        readCsvRows(text, separator, [&](const CsvRow& row) {
            rows.push_back(row);
            return rows.size() < sampleRows;
        });
    } catch (const InputError&) {
        return rows;
    }
    return rows;
}

/// Whether rows such as `0,001` are one number each. `whole` has them uncut, and `cut` cut at commas.
bool isOneColumn(const Rows& whole, const Rows& cut) {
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

char findSeparator(std::string_view text) {
    const auto rowsWithNumbers = [](const Rows& rows) {
        return std::ranges::count_if(
            rows, [](const CsvRow& row) { return row.cells.size() > 1 && hasNumber(row); });
    };
    const Rows byComma = firstRows(text, ',');
    // Commas come last, since decimal ones cut the rows of other tables too.
    for (const char separator : {'\t', ';', '|'}) {
        if (2 * rowsWithNumbers(firstRows(text, separator)) > rowsWithNumbers(byComma)) {
            return separator;
        }
    }
    return isOneColumn(firstRows(text, ';'), byComma) ? ';' : ',';
}

/// For each column, the numbers less the words in those rows that have a number; empty if it has neither.
std::vector<std::optional<int>> numberLeads(const Rows& rows) {
    std::vector<std::optional<int>> leads;
    for (const CsvRow& row : rows) {
        leads.resize(std::max(leads.size(), row.cells.size()));
        for (std::size_t i = 0, count = hasNumber(row) ? row.cells.size() : 0; i < count; ++i) {
            if (!isGap(row.cells[i])) {
                leads[i] = leads[i].value_or(0) + (isNumber(row.cells[i]) ? 1 : -1);
            }
        }
    }
    return leads;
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

} // namespace

Table::Table(std::string_view text) : text_(text), separator_(findSeparator(text)) {
    Rows rows;
    readCsvRows(text_, separator_, [&](const CsvRow& row) {
        rows.push_back(row);
        return rows.size() < sampleRows;
    });
    if (rows.empty()) {
        throw InputError("", "the table is empty");
    }
    if (std::ranges::none_of(rows, hasNumber)) {
        throw InputError(cat("line ", rows.back().line),
                         cat("expected rows of numbers by here, got ",
                             quote(join(rows.back().cells, std::string(1, separator_)))));
    }
    for (const std::optional<int>& lead : numberLeads(rows)) {
        numeric_.push_back(lead >= 0);
    }
    findHeader(rows);
    numeric_.resize(names_.size());
}

void Table::findHeader(const Rows& rows) {
    const auto isData = [&](const CsvRow& row) {
        for (std::size_t i = 0; i < row.cells.size(); ++i) {
            if (numeric_[i] && isWord(row.cells[i])) {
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
    firstLine_ = top->line + (hasHeader ? 1 : 0);
    nameColumns(hasHeader ? header->cells : Strings(data->cells.size()));
    if (top != rows.begin()) {
        titleNotice_ = cat("left out ", counted(top - rows.begin(), "row"), " above line ", top->line,
                           " as a title: ", quote(trim(join(rows.front().cells, " "))));
    }
}

void Table::nameColumns(const Strings& header) {
    // A name such as `lr/head ` ends in a user's text, whose spaces belong to it.
    padded_ = std::ranges::any_of(header, [](const std::string& cell) {
        return cell.find('/') == std::string::npos && unpadded(cell) != cell;
    });
    for (const std::string& cell : header) {
        names_.emplace_back(padded_ ? unpadded(cell) : cell);
    }
}

std::string Table::label(std::size_t column) const {
    return names_[column].empty() ? cat("column ", column + 1) : names_[column];
}

void Table::forEachRow(const std::function<void(const CsvRow&)>& take) const {
    readCsvRows(text_, separator_, [&](const CsvRow& row) {
        if (row.line < firstLine_) {
            return true;
        }
        const bool tooMany = row.cells.size() > names_.size() && filledWidth(row) > names_.size();
        if (tooMany || row.cells.size() < names_.size()) {
            throw InputError(
                cat("line ", row.line),
                cat("expected ", counted(std::ssize(names_), "cell"), ", got ", row.cells.size(), " in ",
                    quote(join(row.cells, std::string(1, separator_))),
                    tooMany && separator_ == ',' ? "; is one of the commas part of a number?" : ""));
        }
        take(row);
        return true;
    });
}

const std::vector<Table::Marks>& Table::marks() const {
    if (marks_.empty()) {
        std::vector<Marks> seen(names_.size() + 1);
        forEachRow([&](const CsvRow& row) {
            for (std::size_t i = 0; i < names_.size(); ++i) {
                const auto [withPoint, withComma] = cellNumber(row.cells[i]);
                for (Marks* marks : {&seen[i], &seen.back()}) {
                    marks->point |= withPoint && !withComma;
                    marks->comma |= withComma && !withPoint;
                    marks->none |= withPoint && withPoint == withComma;
                }
            }
        });
        marks_ = std::move(seen);
    }
    return marks_;
}

std::optional<double> Table::number(const CsvRow& row, std::size_t column) const {
    return read(row, column, false);
}

std::optional<double> Table::count(const CsvRow& row, std::size_t column) const {
    return read(row, column, true);
}

std::optional<double> Table::read(const CsvRow& row, std::size_t column, bool counts) const {
    const std::string& cell = row.cells[column];
    if (isGap(cell)) {
        return std::nullopt;
    }
    const auto [withPoint, withComma] = cellNumber(cell);
    if (!withPoint && !withComma) {
        throw InputError(cat("line ", row.line),
                         cat("expected a number for ", quote(label(column)), ", got ", quote(cell)));
    }
    if (!withPoint || !withComma || !std::islessgreater(*withPoint, *withComma)) {
        return withPoint ? withPoint : withComma;
    }
    const Marks& own = marks()[column];
    const Marks& all = marks().back();
    if (counts && own.none && !own.point && !own.comma) {
        return std::max(withPoint, withComma);
    }
    for (const Marks& seen : {own, all}) {
        if (seen.point != seen.comma) {
            return seen.point ? withPoint : withComma;
        }
    }
    // With no comma in any number, points are decimal, as programs write them.
    if (!counts && !all.comma && cell.find(',') == std::string::npos) {
        return withPoint;
    }
    throw InputError(cat("line ", row.line),
                     cat(quote(cell), " could be ", *withPoint, " or ", *withComma,
                         ", and the other numbers do not show which; save them with decimal points and no "
                         "thousands separators"));
}

std::string_view Table::text(const CsvRow& row, std::size_t column) const {
    return padded_ ? unpadded(row.cells[column]) : row.cells[column];
}

} // namespace lrlab
