#include "core/logs/log_format.h"

#include "core/logs/file_tail.h"

#include <array>

namespace lrlab {
namespace fs = std::filesystem;

extern const LogFormat keptCopy, trainerFolder, mlflowDatabase, mlflowFiles, wandbRun, jsonLines, csvTable,
    eventFiles;

std::span<const LogFormat* const> logFormats() {
    static constexpr std::array formats{&keptCopy, &trainerFolder, &mlflowDatabase, &mlflowFiles,
                                        &wandbRun, &jsonLines,     &csvTable,       &eventFiles};
    return formats;
}

FolderListing listFolder(const fs::path& path) {
    FolderListing listing{path};
    std::error_code unreadable;
    for (fs::directory_iterator entry(path, unreadable); entry != fs::directory_iterator();
         entry.increment(unreadable)) {
        if (std::string name = entry->path().filename(); !name.starts_with('.')) {
            (entry->is_directory(unreadable) ? listing.folders : listing.files).insert(std::move(name));
        }
    }
    return listing;
}

double writingTimeOf(const fs::path& file) { return stampOf(file).value_or(FileStamp()).writtenAt; }

} // namespace lrlab
