#pragma once

#include "core/tables/csv.h"

#include <optional>

namespace lrlab {

/// Starts on a UTF-8 text from its beginning.
using OpenText = std::function<NextPiece()>;

/// What the user has said of a table. The rest is worked out.
struct TableChoices {
    std::optional<char> separator;
    std::optional<bool> hasHeader;
    std::optional<char> decimalMark;
    /// Each row of values has a number, as among rates and losses, and there may be just one column. A data
    /// set's rows may have none.
    bool ofNumbers = false;
};

/// What a table's first rows show.
struct TableLayout {
    char separator = ',';
    Strings names;
    std::vector<bool> numeric;
    bool padded = false;
    bool hasHeader = false;
    /// Nothing made it plain whether the first row is names or values.
    bool headerIsGuessed = false;
    /// No row of values starts above it.
    std::size_t firstLine = 1;
    std::string titleNotice;
};

TableLayout layoutOf(const OpenText& text, const TableChoices& choices);

} // namespace lrlab
