#include "core/logs/file_tail.h"

#include "core/base/input_error.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>
#include <utility>

namespace lrlab {
namespace fs = std::filesystem;
namespace {

class OpenFile {
public:
    /// Without waiting, in case it is a pipe.
    explicit OpenFile(const fs::path& path)
        : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {}
    ~OpenFile() {
        if (descriptor_ >= 0) {
            close(descriptor_);
        }
    }
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;

    bool isForbidden() const { return descriptor_ < 0 && errno == EACCES; }

    std::optional<FileStamp> stamp() const {
        struct stat status{};
        if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
            return std::nullopt;
        }
        return FileStamp{static_cast<std::uint64_t>(status.st_size),
                         static_cast<double>(status.st_mtim.tv_sec) +
                             static_cast<double>(status.st_mtim.tv_nsec) / 1e9};
    }

    /// Empty after an error.
    std::optional<std::string> read(std::uint64_t offset, std::size_t count) const {
        std::string bytes(count, '\0');
        const ssize_t got = pread(descriptor_, bytes.data(), count, static_cast<off_t>(offset));
        if (got < 0) {
            return std::nullopt;
        }
        bytes.resize(static_cast<std::size_t>(got));
        return bytes;
    }

private:
    int descriptor_;
};

} // namespace

std::optional<FileStamp> stampOf(const fs::path& file) { return OpenFile(file).stamp(); }

std::string firstBytesOf(const fs::path& file, std::size_t count) {
    return OpenFile(file).read(0, count).value_or("");
}

FileTail::FileTail(fs::path path) : path_(std::move(path)), stamp_(stampOf(path_).value_or(FileStamp())) {}

std::string FileTail::peek(std::size_t most) {
    const OpenFile file(path_);
    const auto refuse = [&] {
        throw InputError(path_.filename(), "cannot be read: " + std::generic_category().message(errno));
    };
    if (file.isForbidden()) {
        refuse();
    }
    const std::optional<FileStamp> now = file.stamp();
    if (!now || (now == stamp_ && !hasMore_)) {
        hasMore_ = false;
        return {};
    }
    const auto read = [&](std::uint64_t offset, std::size_t count) {
        std::optional<std::string> bytes = file.read(offset, count);
        if (!bytes) {
            refuse();
        }
        return std::move(*bytes);
    };
    for (const Sample* sample : {&first_, &last_}) {
        if (read(sample->offset, sample->bytes.size()) != sample->bytes) {
            throw FileReplaced();
        }
    }
    stamp_ = *now;
    const std::uint64_t left = stamp_.size - std::min(stamp_.size, offset_);
    std::string bytes = left > 0 ? read(offset_, std::min<std::uint64_t>(left, most)) : "";
    hasMore_ = bytes.size() == most && left > most;
    return bytes;
}

void FileTail::consume(std::string_view bytes, std::size_t count) {
    constexpr std::size_t sampleBytes = 256;
    if (count == 0) {
        return;
    }
    const std::size_t sampled = std::min(count, sampleBytes);
    if (first_.bytes.empty()) {
        first_ = {offset_, std::string(bytes.substr(0, sampled))};
    }
    offset_ += count;
    last_ = {offset_ - sampled, std::string(bytes.substr(count - sampled, sampled))};
}

void FileTail::skip(std::uint64_t count) {
    offset_ += count;
    hasMore_ = offset_ < stamp_.size;
}

} // namespace lrlab
