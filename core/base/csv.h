#pragma once

#include "core/base/text.h"

#include <functional>

namespace lrlab {

/// A user's text as one CSV cell. Text that a spreadsheet would run as a formula gets a leading `'`.
std::string csvText(std::string_view text);

/// The comma, semicolon or tab that comes first in the text.
char csvSeparator(std::string_view text);

/// Hands each row that is not blank to `take`, until that returns false. Bad quoting is an InputError.
void readCsv(std::string_view text, char separator, const std::function<bool(const Strings&)>& take);

} // namespace lrlab
