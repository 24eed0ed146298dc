#pragma once

#include "core/experiments/loss_map.h"
#include "core/experiments/range_test.h"

#include <iosfwd>

// A range test and a map as CSV.
namespace lrlab {

/// A row for each step of each sweep: `seed`, the overlaid variable if any, the swept one, and `loss`.
void writeSweeps(std::ostream& out, const RangeTest& test);

/// The header of `writeMap`, without its line's end.
std::string mapHeader(const LossMap& grid);
std::string mapRow(const LossMap& grid, const Numbers& values, const MapCell& cell);
/// A row for each cell that is settled, in the grid's order.
void writeMap(std::ostream& out, const LossMap& grid);

} // namespace lrlab
