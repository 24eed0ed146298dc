#include "core/tables/table.h"

#include "core/base/input_error.h"
#include "core/tables/cell_number.h"
#include "core/tables/table_sample.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lrlab {
namespace {

constexpr std::size_t allRows = std::numeric_limits<std::size_t>::max();

} // namespace

Table::Table(std::string_view text) : Table([text] { return piecesOf(text); }, {.ofNumbers = true}) {}

Table::Table(OpenText text, const TableChoices& choices)
    : text_(std::move(text)), layout_(layoutOf(text_, choices)), choices_(choices), marks_(names().size()) {}

std::string Table::label(std::size_t column) const {
    return names()[column].empty() ? cat("column ", column + 1) : names()[column];
}

void Table::readRows(const std::function<bool(const CsvRow&)>& take) const {
    const char separator = layout_.separator;
    const std::size_t width = names().size();
    readCsvRows(text_(), separator, [&](const CsvRow& row) {
        if (row.line < layout_.firstLine) {
            return true;
        }
        const bool tooMany = row.cells.size() > width && sampling::filledWidth(row) > width;
        if (tooMany || row.cells.size() < width) {
            throw InputError(
                cat("line ", row.line),
                cat("expected ", counted(std::ssize(names()), "cell"), ", got ", row.cells.size(), " in ",
                    rowText(row, separator),
                    tooMany && separator == ',' ? "; is one of the commas part of a number?" : ""));
        }
        return take(row);
    });
}

void Table::forEachRow(const std::function<void(const CsvRow&)>& take) const {
    readRows([&](const CsvRow& row) {
        take(row);
        return true;
    });
}

CellNumber Table::readingsOf(std::string_view cell) const {
    CellNumber number = cellNumber(cell);
    if (!number && !choices_.ofNumbers) {
        number = formattedNumber(cell);
    }
    return number;
}

void Table::Marks::add(const CellNumber& number) {
    point |= number.withPoint && !number.withComma;
    comma |= number.withComma && !number.withPoint;
    none |= number.withPoint && number.withPoint == number.withComma;
}

void Table::lookForMarks(std::size_t rows) const {
    if (rowsLookedAt_ >= rows) {
        return;
    }
    readRows([&, left = rows](const CsvRow& row) mutable {
        for (std::size_t i = 0; i < marks_.size(); ++i) {
            const CellNumber number = readingsOf(row.cells[i]);
            marks_[i].add(number);
            allMarks_.add(number);
        }
        return --left > 0;
    });
    rowsLookedAt_ = rows;
}

bool Table::hasDecimalCommas() const {
    return choices_.decimalMark ? choices_.decimalMark == ','
                                : std::ranges::any_of(marks_, [](const Marks& own) { return own.comma; });
}

std::optional<double> Table::number(const CsvRow& row, std::size_t column) const {
    return require(row, column, false);
}

std::optional<double> Table::count(const CsvRow& row, std::size_t column) const {
    return require(row, column, true);
}

std::optional<double> Table::numberIfAny(const CsvRow& row, std::size_t column) const {
    return read(row, column, false);
}

std::optional<double> Table::require(const CsvRow& row, std::size_t column, bool counts) const {
    const std::string& cell = row.cells[column];
    if (isGap(cell)) {
        return std::nullopt;
    }
    if (const std::optional<double> number = read(row, column, counts)) {
        return number;
    }
    throw InputError(cat("line ", row.line),
                     cat("expected a number for ", quote(label(column)), ", got ", quote(cell)));
}

std::optional<double> Table::read(const CsvRow& row, std::size_t column, bool counts) const {
    const CellNumber number = readingsOf(row.cells[column]);
    const auto& [withPoint, withComma] = number;
    if (choices_.decimalMark) {
        return choices_.decimalMark == '.' ? withPoint : withComma;
    }
    if (!number) {
        return std::nullopt;
    }
    if (withPoint && withComma && std::islessgreater(*withPoint, *withComma)) {
        return settle(row, column, number, counts);
    }
    Marks& own = marks_[column];
    own.add(number);
    if (own.point && own.comma && own.reliedOnAt > 0) {
        throw InputError(cat("line ", row.line),
                         cat(quote(label(column)),
                             " has both decimal points and decimal commas, so its number ", "at line ",
                             own.reliedOnAt, " could be read in two ways; save them all with points"));
    }
    return withPoint ? *withPoint : *withComma;
}

double Table::settle(const CsvRow& row, std::size_t column, const CellNumber& number, bool counts) const {
    const double withPoint = *number.withPoint;
    const double withComma = *number.withComma;
    const std::string& cell = row.cells[column];
    Marks& own = marks_[column];
    // The column's first rows mostly show its mark, which saves a pass over the file.
    lookForMarks(sampling::sampleRows);
    if (own.point != own.comma) {
        own.reliedOnAt = own.reliedOnAt > 0 ? own.reliedOnAt : row.line;
        return own.point ? withPoint : withComma;
    }
    lookForMarks(allRows);
    if (counts && own.none && !own.point && !own.comma) {
        return std::max(withPoint, withComma);
    }
    for (const Marks& seen : {own, allMarks_}) {
        if (seen.point != seen.comma) {
            return seen.point ? withPoint : withComma;
        }
    }
    // With no comma in any number, points are decimal, as programs write them. Records may hold amounts,
    // though.
    const bool mayBeAmounts =
        !choices_.ofNumbers && (layout_.separator == ';' || (layout_.separator != ',' && own.none));
    if (!counts && !mayBeAmounts && !allMarks_.comma && cell.find(',') == std::string::npos) {
        return withPoint;
    }
    throw InputError(cat("line ", row.line),
                     cat(quote(cell), " could be ", withPoint, " or ", withComma,
                         ", and the other numbers do not show which; ",
                         !choices_.ofNumbers ? "set decimal to point or comma"
                                             : "save them with decimal points and no thousands separators"));
}

std::string_view Table::text(const CsvRow& row, std::size_t column) const {
    return layout_.padded ? unpadded(row.cells[column]) : row.cells[column];
}

} // namespace lrlab
