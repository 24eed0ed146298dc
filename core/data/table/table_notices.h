#pragma once

#include "core/data/table/table_tally.h"

// What a table's user should know of how it was read.
namespace lrlab {

/// On titles, the header, the choice of target and rows left out.
Strings layoutNotices(const Spec& data, const TableFile& file, const TableTally& tally);

/// On missing values, dates, and wide or merged categories.
void addValueNotices(const std::vector<ColumnTally>& tallies, Inspection& inspection);

} // namespace lrlab
