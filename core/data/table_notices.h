#pragma once

#include "core/data/table_column.h"

// What a table's user should know of how it was read.
namespace lrlab {

/// The first few items, and how many more there are.
std::string listed(Strings items);

/// On titles, the header, the choice of target and rows left out. `last` has the last row's first cell.
Strings layoutNotices(const Spec& data, const TableFile& file, const TableFile::Skipped& skipped,
                      const CsvRow& last);

/// On missing values, wide or doubtful categories, and the target's scale.
void addValueNotices(const Spec& data, const std::vector<ColumnTally>& tallies, Inspection& inspection);

} // namespace lrlab
