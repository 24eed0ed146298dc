#pragma once

#include "core/experiments/loss_map.h"

namespace lrlab {

/// A folder with a project and `sweep.csv`, the rows of its sweeps so far.
class MapFolder {
public:
    /// Makes the folder, or settles the cells that it has rows for. Throws an InputError when it holds other
    /// work or cannot be read or written. The grid must outlive it.
    MapFolder(std::filesystem::path folder, LossMap& grid);

    /// Writes atomically, if there are new rows, and says whether there were.
    bool save();

private:
    void readRows(LossMap& grid);

    std::filesystem::path folder_;
    const LossMap& grid_;
    /// Of cells that this grid does not have, which are kept.
    Strings otherRows_;
    std::size_t saved_ = 0;
};

} // namespace lrlab
