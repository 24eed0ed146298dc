#include "core/data/edition.h"

#include "core/base/checksum.h"
#include "core/data/data_file.h"
#include "core/tables/spelling.h"

#include <algorithm>

namespace lrlab {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view firstFormatMark = "+was-";

std::uint64_t checksumOfFile(const fs::path& path, std::uint64_t sum, const Watch& watch) {
    DataFile file(path);
    std::string block;
    for (std::size_t done = 0; done < file.size(); done += block.size()) {
        watch(static_cast<double>(done) / static_cast<double>(file.size()));
        block.resize(std::min(watchedBytes, file.size() - done));
        file.read(block);
        sum = checksumOf(block, sum);
    }
    return sum;
}

/// Format 1 went by a folder's names and sizes.
void addListing(std::uint64_t& sum, const fs::path& folder, int levels) {
    for (const fs::directory_entry& entry : entriesOf(folder)) {
        std::error_code unreadable;
        sum = checksumOf(entry.path().filename().string(), sum);
        if (!entry.is_directory(unreadable)) {
            sum = checksumOf(cat(entry.file_size(unreadable)), sum);
        } else if (levels > 1) {
            addListing(sum, entry.path(), levels - 1);
        }
    }
}

std::string firstFormatEditionOf(const fs::path& path) {
    constexpr int levels = 4;
    if (std::error_code unreadable; !fs::is_directory(path, unreadable)) {
        return editionOf(path);
    }
    std::uint64_t sum = 0;
    addListing(sum, path, levels);
    return cat(sum);
}

/// A script's edition goes on with `+read-name:contents` for each file that it read.
Strings partsOf(const std::string& edition) { return split(replaceAll(edition, "+read-", "\n"), "\n"); }

bool partsDiffer(const Strings& a, const Strings& b) {
    const auto name = [](const std::string& part) { return part.substr(0, part.find(':')); };
    return a.front() != b.front() || std::any_of(a.begin() + 1, a.end(), [&](const std::string& part) {
               const auto other = std::ranges::find(b, name(part), name);
               return other != b.end() && *other != part;
           });
}

} // namespace

std::string editionOf(const fs::path& file, const Watch& watch) {
    return cat(checksumOfFile(file, 0, watch));
}

std::string editionOfFiles(const fs::path& path, const Strings& files, const Watch& watch) {
    const auto share = [&](std::size_t done) {
        return static_cast<double>(done) / static_cast<double>(files.size());
    };
    std::uint64_t sum = 0;
    const fs::path folder = fs::path(files.front()).parent_path();
    for (std::size_t i = 0; i < files.size(); ++i) {
        const fs::path own = fs::path(files[i]).parent_path();
        sum = checksumOf(own.lexically_relative(folder).string(), sum);
        sum = checksumOfFile(files[i], sum, stepOf(watch, share(i), share(i + 1)));
    }
    return cat(sum, firstFormatMark, firstFormatEditionOf(path));
}

std::string editionOfNames(const Strings& names) {
    std::uint64_t sum = 0;
    for (const std::string& name : names) {
        sum = checksumOf(plainSpelling(name) + '\n', sum);
    }
    return cat(sum);
}

bool hasChanged(const std::string& a, const std::string& b) {
    const std::size_t inA = a.find(firstFormatMark);
    const std::size_t inB = b.find(firstFormatMark);
    const auto compared = [&](const std::string& edition, std::size_t mark) {
        const bool alike = (inA == std::string::npos) == (inB == std::string::npos);
        return partsOf(alike || mark == std::string::npos ? edition.substr(0, mark)
                                                          : edition.substr(mark + firstFormatMark.size()));
    };
    const Strings first = compared(a, inA);
    const Strings second = compared(b, inB);
    return !first.empty() && !second.empty() && partsDiffer(first, second);
}

} // namespace lrlab
