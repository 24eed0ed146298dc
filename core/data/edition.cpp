#include "core/data/edition.h"

#include "core/data/data_file.h"

#include <zlib.h>

namespace lrlab {
namespace fs = std::filesystem;
namespace {

/// As deep as `train/class/more/image`, which also ends a loop of links.
constexpr int folderLevels = 4;

void add(uLong& sum, std::string_view bytes) {
    sum = crc32_z(sum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

void addFolder(uLong& sum, const fs::path& folder, int levels, const Watch& watch) {
    watch(0);
    for (const fs::directory_entry& entry : entriesOf(folder)) {
        std::error_code unreadable;
        add(sum, entry.path().filename().string());
        if (!entry.is_directory(unreadable)) {
            add(sum, cat(entry.file_size(unreadable)));
        } else if (levels > 1) {
            addFolder(sum, entry.path(), levels - 1, watch);
        }
    }
}

} // namespace

std::string editionOf(const fs::path& path, const Watch& watch) {
    uLong sum = 0;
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
        add(sum, block);
    }
    return cat(sum);
}

} // namespace lrlab
