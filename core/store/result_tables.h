#pragma once

#include "core/experiments/grid_sweep.h"
#include "core/experiments/rate_finder.h"

#include <iosfwd>

// Experiments' results as CSV.
namespace lrlab {

/// A row for each step of each sweep: `seed`, the overlaid variable if any, the swept one, and `loss`.
void writeSweeps(std::ostream& out, const RateFinder& finder);

/// The header of `writeGrid`, without its line's end.
std::string gridHeader(const GridSweep& grid);
std::string gridRow(const Numbers& values, const GridCell& cell);
/// A row for each cell that is settled, in the grid's order.
void writeGrid(std::ostream& out, const GridSweep& grid);

struct NamedRun {
    int number = 0;
    std::string name;
    const Run* run = nullptr;
};

/// A row for each step of each run, with its seed, epoch and time, its losses, and the values as applied.
void writeRuns(std::ostream& out, const std::vector<NamedRun>& runs);

/// A row for each run, with how it ended.
void writeResults(std::ostream& out, const std::vector<NamedRun>& runs);

} // namespace lrlab
