#pragma once

#include "core/base/text.h"

#include <functional>
#include <optional>

namespace lrlab {

/// A user's text as one CSV cell. Text that a spreadsheet would run as a formula gets a leading `'`.
std::string csvText(std::string_view text);

/// Empty for no number and for NaN.
std::string csvNumber(std::optional<double> value);

/// The text that `csvText` was given, from its cell.
std::string_view unguardedText(std::string_view cell);

struct CsvRow {
    /// Where it starts, counted from 1.
    std::size_t line = 1;
    Strings cells;
};

/// Gives the next piece of a text, and an empty one at its end.
using NextPiece = std::function<std::string_view()>;

NextPiece piecesOf(std::string_view text);

/// As a separator, it stands for any run of spaces and tabs.
inline constexpr char runOfBlanks = '\v';

/// The row as a message quotes it.
std::string rowText(const CsvRow& row, char separator);

/// Hands each row that is not blank to `take`, until that returns false. Bad quoting is an InputError. One
/// from `next` gets the line that was reached.
void readCsvRows(const NextPiece& next, char separator, const std::function<bool(const CsvRow&)>& take);

} // namespace lrlab
