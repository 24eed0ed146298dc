#pragma once

#include "core/data/stored_rows.h"

namespace lrlab {

/// Whether the name ends as a PNG's or a JPEG's does.
bool isNamedAsImage(const std::filesystem::path& file);

/// The image files in a folder of classes, or in its `train` and `val` folders, in sorted order. Gives `rows`
/// their classes, labels and test part, and a notice of all that is passed over.
/// Files in `leftOut` are not listed.
Strings listClassFolders(const std::filesystem::path& root, const Strings& leftOut, StoredRows& rows,
                         const Watch& watch);

} // namespace lrlab
