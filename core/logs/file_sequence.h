#pragma once

#include "core/logs/file_tail.h"
#include "core/logs/log_format.h"

#include <array>
#include <bit>
#include <functional>

namespace lrlab {

/// Reads the records of one file.
class FileReader {
public:
    explicit FileReader(std::filesystem::path path) : tail_(std::move(path)) {}
    virtual ~FileReader() = default;

    /// Takes the whole records in one piece of the file.
    virtual void readPiece(LogSink& sink) = 0;
    const FileTail& tail() const { return tail_; }

protected:
    /// `place` is such as `line 3`.
    void noteDamage(LogSink& sink, const std::string& place, const std::string& problem) const {
        sink.note(cat(tail_.path().filename().string(), ", ", place, ": ", problem));
    }

    FileTail tail_;
};

/// A run that is written as one file after another, any of which may grow.
class FileSequence : public RunSource {
public:
    /// Gives the files that there are now, the oldest first.
    using List = std::function<std::vector<std::filesystem::path>()>;
    using Open = std::function<std::unique_ptr<FileReader>(const std::filesystem::path&)>;

    FileSequence(List list, Open open) : list_(std::move(list)), open_(std::move(open)) {}
    double read(LogSink& sink) override;

private:
    void addNewFiles();
    double share() const;

    List list_;
    Open open_;
    std::set<std::filesystem::path> known_;
    std::vector<std::unique_ptr<FileReader>> readers_;
    /// How far this pass over the files has got.
    std::size_t next_ = 0;
};

/// A run that is just one file.
template <class Reader> std::unique_ptr<RunSource> sourceOfFile(const FoundRun& run) {
    return std::make_unique<FileSequence>(
        [path = run.path] { return std::vector{path}; },
        [](const std::filesystem::path& path) { return std::make_unique<Reader>(path); });
}

/// The number in a record's first bytes, which are little-endian as on every machine that lrlab runs on.
template <class Number> Number numberAt(std::string_view bytes) {
    std::array<char, sizeof(Number)> own{};
    bytes.copy(own.data(), own.size());
    return std::bit_cast<Number>(own);
}

/// Whether only zeros come from the end of a faulty record on. A network file system, or a crash, can give a
/// file its length before its bytes.
inline bool isUnwritten(std::string_view bytes, std::size_t recordSize) {
    return bytes.find_first_not_of('\0', recordSize - 1) == std::string_view::npos;
}

} // namespace lrlab
