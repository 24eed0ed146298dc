#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>

namespace lrlab {

/// The file's bytes. An unreadable or oversized file is an InputError, which leaves naming it to the caller.
std::string readFile(const std::filesystem::path& path, std::size_t maxBytes);

/// UTF-8 with no byte-order mark, from UTF-8 or from UTF-16 with a mark.
std::string decodeText(std::string bytes);

/// As `decodeText`, but bytes that are not UTF-8 are read as Windows-1252, which spreadsheets save. Binary
/// data is an InputError.
std::string decodeSavedText(std::string bytes);

/// Replaces the file with what `write` produces. On any failure it throws and the old file stays whole.
void writeFile(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);
void writeFile(const std::filesystem::path& path, const std::string& bytes);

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
