#pragma once

#include <optional>
#include <string_view>

namespace lrlab {

/// A cell's value in a table whose decimal mark is a point, and in one whose mark is a comma. Only a text
/// such as `1,234` has two that differ.
struct CellNumber {
    std::optional<double> withPoint;
    std::optional<double> withComma;

    explicit operator bool() const { return withPoint || withComma; }
};

/// Takes separated thousands, a typographic minus, `nan` and `inf`.
CellNumber cellNumber(std::string_view cell);

/// For a cell that `cellNumber` does not take: a percentage, a sum of money, or a negative number as
/// accountants write it, such as `12%`, `$1,200` and `(3.5)`.
CellNumber formattedNumber(std::string_view cell);

/// The cell without padding, which may be of no-break spaces.
std::string_view unpadded(std::string_view cell);

/// Whether the cell is blank or a usual spelling of "no value", such as `N/A`.
bool isGap(std::string_view cell);

} // namespace lrlab
