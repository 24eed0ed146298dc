#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>

namespace lrlab {

/// The file's bytes. An unreadable or oversized file is an InputError, which leaves naming it to the caller.
std::string readFile(const std::filesystem::path& path, std::size_t maxBytes);

/// Replaces the file with what `write` produces. On any failure it throws and the old file stays whole.
void writeFile(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);
void writeFile(const std::filesystem::path& path, std::string_view bytes);

/// Throws an InputError when the bytes are only Git LFS's pointer to a file.
void refuseLfsPointer(std::string_view bytes);

/// The file that a symbolic link leads to, or else the path itself, from the root.
std::filesystem::path realFileOf(const std::filesystem::path& path);

/// A new, private folder that is removed with all that it holds.
class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

} // namespace lrlab
