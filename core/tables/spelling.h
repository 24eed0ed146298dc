#pragma once

#include "core/base/text.h"

namespace lrlab {

/// What the spellings of one word have in common. It is blind to capitals, Unicode's forms, a last full stop
/// and spaces, but for one between digits.
std::string plainSpelling(std::string_view text);

/// A name's words in lower case: `saleDate`, `Sale Date` and `sale_date` give the same two.
Strings wordsOfName(std::string_view name);

/// With ASCII letters in lower case.
std::string foldedName(std::string_view name);

} // namespace lrlab
