#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>

namespace lrlab {

/// A file is no longer what was read of it, so its run must be read from the start.
struct FileReplaced : std::runtime_error {
    FileReplaced() : std::runtime_error("the file was replaced while it was read") {}
};

/// What tells that a file has changed.
struct FileStamp {
    std::uint64_t size = 0;
    /// In seconds from 1970.
    double writtenAt = 0;

    bool operator==(const FileStamp&) const = default;
};

/// Empty for what is not a regular file. It opens the file, which makes a network file system ask its server.
std::optional<FileStamp> stampOf(const std::filesystem::path& file);

/// Fewer where the file is shorter, and none where it cannot be read.
std::string firstBytesOf(const std::filesystem::path& file, std::size_t count);

/// Reads a file that grows, from where its reader has got to. It keeps nothing open between calls.
class FileTail {
public:
    static constexpr std::size_t pieceBytes = std::size_t{2} << 20;

    explicit FileTail(std::filesystem::path path);

    /// The bytes from `offset` on; none if the last call reached the end and nothing has changed. Throws
    /// FileReplaced, or an InputError when the file is there and cannot be read.
    std::string peek(std::size_t most = pieceBytes);
    /// Moves on past the first `count` of the bytes that `peek` gave.
    void consume(std::string_view bytes, std::size_t count);
    /// Moves on past bytes that need not have been written yet.
    void skip(std::uint64_t count);

    const std::filesystem::path& path() const { return path_; }
    std::uint64_t offset() const { return offset_; }
    const FileStamp& stamp() const { return stamp_; }
    /// Whether the last `peek` stopped short of the end.
    bool hasMore() const { return hasMore_; }

private:
    /// Bytes that were read, by which a rewritten file is known.
    struct Sample {
        std::uint64_t offset = 0;
        std::string bytes;
    };

    std::filesystem::path path_;
    FileStamp stamp_;
    std::uint64_t offset_ = 0;
    bool hasMore_ = true;
    Sample first_;
    Sample last_;
};

} // namespace lrlab
