#include "core/data/edition.h"

#include "core/base/checksum.h"
#include "core/data/data_file.h"

namespace lrlab {
namespace fs = std::filesystem;
namespace {

/// As deep as `train/class/more/image`, which also ends a loop of links.
constexpr int folderLevels = 4;

void addFolder(std::uint64_t& sum, const fs::path& folder, int levels, const Watch& watch) {
    watch(0);
    for (const fs::directory_entry& entry : entriesOf(folder)) {
        std::error_code unreadable;
        sum = checksumOf(entry.path().filename().string(), sum);
        if (!entry.is_directory(unreadable)) {
            sum = checksumOf(cat(entry.file_size(unreadable)), sum);
        } else if (levels > 1) {
            addFolder(sum, entry.path(), levels - 1, watch);
        }
    }
}

} // namespace

std::string editionOf(const fs::path& path, const Watch& watch) {
    std::uint64_t sum = 0;
    if (std::error_code unreadable; fs::is_directory(path, unreadable)) {
        addFolder(sum, path, folderLevels, watch);
        return cat(sum);
    }
    DataFile file(path);
    std::string block;
    for (std::size_t done = 0; done < file.size(); done += block.size()) {
        watch(static_cast<double>(done) / static_cast<double>(file.size()));
        block.resize(std::min(watchedBytes, file.size() - done));
        file.read(block);
        sum = checksumOf(block, sum);
    }
    return cat(sum);
}

} // namespace lrlab
