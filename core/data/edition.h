#pragma once

#include "core/data/data_source.h"

// An edition is a checksum by which a change is noticed. A copy has the same.
namespace lrlab {

/// Of a file's bytes.
std::string editionOf(const std::filesystem::path& file, const Watch& watch = unwatched);

/// Of the bytes of the files that `path` stands for, and where each one's folder lies from the first one's.
/// It ends with what format 1 took for their edition, so that stored runs can be compared.
std::string editionOfFiles(const std::filesystem::path& path, const Strings& files, const Watch& watch);

/// Blind to how they are spelled.
std::string editionOfNames(const Strings& names);

/// False when either is not known.
bool hasChanged(const std::string& a, const std::string& b);

} // namespace lrlab
