#pragma once

#include "core/data/data_source.h"

#include <fstream>
#include <span>

// What the readers of data files share.
namespace lrlab {

/// How much is read between two calls of a `Watch`.
inline constexpr std::size_t watchedBytes = std::size_t{1} << 20;

/// No deflated stream holds more than this many times its own size.
inline constexpr double bestDeflateRatio = 1032;

/// Throws an InputError at `path`: the file's name, then `problem`.
[[noreturn]] void refuseFile(const std::filesystem::path& file, const std::string& problem);

/// Refuses a path that leads nowhere.
void requireExisting(const std::filesystem::path& path);

/// The last part of the path, with A to Z in lower case.
std::string lowerName(const std::filesystem::path& path);

/// In lower case, with its dot.
std::string extensionOf(const std::filesystem::path& file);

/// Valid UTF-8, with U+FFFD for any bytes that are not.
std::string legible(const std::string& bytes);

/// Such as `60,000 × 28 × 28`.
std::string shapeWords(const Shape& shape);

/// What is in the folder, sorted, less hidden files and those that file managers leave.
std::vector<std::filesystem::directory_entry> entriesOf(const std::filesystem::path& folder);

/// Watches a step that takes `whole` from one share to another. `whole` must outlive it.
Watch stepOf(const Watch& whole, double from, double to);

/// A regular file, read from its start. Every fault is an InputError that names it.
class DataFile {
public:
    explicit DataFile(std::filesystem::path path);

    std::size_t size() const { return size_; }
    void read(std::span<char> into);
    std::string readAll(const Watch& watch = unwatched);

private:
    std::filesystem::path path_;
    std::size_t size_ = 0;
    std::ifstream stream_;
};

} // namespace lrlab
