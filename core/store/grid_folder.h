#pragma once

#include "core/experiments/grid_sweep.h"

namespace lrlab {

/// A folder with a project and `sweep.csv`, the rows of its sweeps so far.
class GridFolder {
public:
    /// Makes the folder, or settles the cells that it has rows for. Throws an InputError when it holds other
    /// work or cannot be read or written. The grid must outlive it.
    GridFolder(std::filesystem::path folder, GridSweep& grid);

    /// Writes atomically, if there are new rows, and says whether there were.
    bool save();

private:
    void readRows(GridSweep& grid);

    std::filesystem::path folder_;
    const GridSweep& grid_;
    /// Of cells that this grid does not have, which are kept.
    Strings otherRows_;
    std::size_t saved_ = 0;
};

} // namespace lrlab
