#pragma once

#include "core/experiments/loss_map.h"

namespace lrlab {

/// A folder with a project, `sweep.csv` with the rows of its sweeps so far, and `map.json` with the latest
/// one's axes and curves. docs/map.md gives the format.
class MapFolder {
public:
    /// Makes the folder, or settles the cells that it has rows for. Throws an InputError when it holds other
    /// work or cannot be read or written. The grid must outlive it.
    MapFolder(std::filesystem::path folder, LossMap& grid);

    /// Writes atomically, if there are new rows, and says whether there were.
    bool save();
    bool isBehind() const { return saved_ != grid_.settledCount(); }

    /// The map that was last made there, with no cell settled. Its paths start at `home`. Throws an
    /// InputError at the file that is damaged.
    static std::shared_ptr<LossMap> readMap(const std::filesystem::path& folder,
                                            const std::filesystem::path& home, SendRequest send);
    /// Removes its own files, and the folder if that empties it.
    static void remove(const std::filesystem::path& folder);

private:
    void requireSameWork() const;
    void readRows(LossMap& grid);
    void readCurves(LossMap& grid) const;
    void writeCard() const;

    std::filesystem::path folder_;
    const LossMap& grid_;
    /// Of cells that this grid does not have, which are kept.
    Strings otherRows_;
    std::size_t saved_ = 0;
};

} // namespace lrlab
