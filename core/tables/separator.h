#pragma once

#include "core/tables/table_layout.h"

namespace lrlab {

/// The tab, semicolon, bar, comma or run of blanks that cuts the first rows most evenly. With
/// `mayBeOneColumn`, rows such as `0,001` may be one number each.
char findSeparator(const OpenText& text, bool mayBeOneColumn);

} // namespace lrlab
