#pragma once

#include "core/base/text.h"

#include <functional>

namespace lrlab {

/// A user's text as one CSV cell. Text that a spreadsheet would run as a formula gets a leading `'`.
std::string csvText(std::string_view text);

/// The text that `csvText` was given, from its cell.
std::string_view unguardedText(std::string_view cell);

/// The comma, semicolon or tab that comes first in the text.
char csvSeparator(std::string_view text);

/// Hands each row that is not blank to `take`, until that returns false. Bad quoting is an InputError.
void readCsv(std::string_view text, char separator, const std::function<bool(const Strings&)>& take);

struct CsvRow {
    /// Where it starts, counted from 1.
    std::size_t line = 1;
    Strings cells;
};

/// Gives the next piece of a text, and an empty one at its end.
using NextPiece = std::function<std::string_view()>;

NextPiece piecesOf(std::string_view text);

/// As `readCsv`, with each row's line. An InputError from `next` gets the line that was reached.
void readCsvRows(const NextPiece& next, char separator, const std::function<bool(const CsvRow&)>& take);

} // namespace lrlab
