#pragma once

#include "core/data/table/table_column.h"

namespace lrlab {

/// Whether the row holds the sums or the means of the rows that were tallied, as a spreadsheet's last one
/// may.
bool sumsUp(const CsvRow& row, const TableFile& file, const std::vector<ColumnTally>& tallies);

} // namespace lrlab
