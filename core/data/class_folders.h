#pragma once

#include "core/data/stored_rows.h"

namespace lrlab {

/// Whether the name ends as a PNG's or a JPEG's does.
bool isNamedAsImage(const std::filesystem::path& file);

/// The image files in a folder of classes, or in its `train` and `val` folders, in sorted order. Gives `rows`
/// their classes, labels and test part, and a notice of all that is passed over.
Strings listClassFolders(const std::filesystem::path& root, StoredRows& rows, const Watch& watch);

} // namespace lrlab
