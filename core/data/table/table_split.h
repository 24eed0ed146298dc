#pragma once

#include "core/data/table/table_tally.h"

namespace lrlab {

/// For each row, whether it validates. Gives `found` the counts, and says there what guided the choice.
std::vector<bool> splitTable(const Spec& data, TableTally& tally, Inspection& found);

} // namespace lrlab
