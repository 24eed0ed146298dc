#pragma once

#include "core/data/data_source.h"

namespace lrlab {

/// A checksum of a file's bytes, or of the names and sizes of a folder's files. A copy has the same.
std::string editionOf(const std::filesystem::path& path, const Watch& watch);

} // namespace lrlab
