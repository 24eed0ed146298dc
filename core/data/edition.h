#pragma once

#include "core/data/data_source.h"

// An edition is a checksum by which a change is noticed. A copy has the same.
namespace lrlab {

/// Of a file's bytes.
std::string editionOf(const std::filesystem::path& file, const Watch& watch = unwatched);

/// Of the bytes of some files, and where each one's folder lies from the first one's.
std::string editionOfFiles(const Strings& files, const Watch& watch);

/// Blind to how they are spelled.
std::string editionOfNames(const Strings& names);

/// False when either is not known. Format 1 went by the sizes of a folder's files, which says nothing of
/// their bytes, so there only the rows are compared.
bool hasChanged(const DataInfo& a, const DataInfo& b);

} // namespace lrlab
