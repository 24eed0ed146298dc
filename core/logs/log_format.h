#pragma once

#include "core/logs/log_sink.h"

#include <filesystem>
#include <memory>
#include <set>
#include <span>

// A format of logs is a file in formats/ and a line in log_format.cpp.
namespace lrlab {

/// Reads one run a piece at a time, and goes on as it grows.
class RunSource {
public:
    virtual ~RunSource() = default;
    /// Returns the share that has been read, which is 1 once there is no more for now. Damage goes in the
    /// sink's notices. Throws FileReplaced or an InputError.
    virtual double read(LogSink& sink) = 0;
};

/// What is in a folder, less what a format has taken for its own.
struct FolderListing {
    std::filesystem::path path;
    std::set<std::string> files;
    std::set<std::string> folders;
    /// The user has named its one file, which is then known by its content whatever it is called.
    bool isNamedFile = false;
};

struct LogFormat;

struct FoundRun {
    /// Its file or folder.
    std::filesystem::path path;
    /// In seconds from 1970.
    double writtenAt = 0;
    /// Empty for one that goes by its path.
    std::string name;
    /// What its store knows it by. Folders with the same one are parts of one run.
    std::string id;
    /// A named file that would not be taken for a log in a folder, such as a table with no loss.
    bool isDoubtful = false;
    const LogFormat* format = nullptr;
};

struct LogFormat {
    const char* label = "";
    /// Reads no more than the start of any file.
    std::vector<FoundRun> (*find)(FolderListing& folder) = nullptr;
    std::unique_ptr<RunSource> (*open)(const FoundRun& run) = nullptr;
};

/// In the order in which they get to take from a folder.
std::span<const LogFormat* const> logFormats();

/// Empty where it cannot be read. Hidden entries are left out.
FolderListing listFolder(const std::filesystem::path& path);

/// 0 for a file that is not there.
double writingTimeOf(const std::filesystem::path& file);

} // namespace lrlab
