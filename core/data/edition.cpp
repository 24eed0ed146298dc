#include "core/data/edition.h"

#include "core/base/checksum.h"
#include "core/data/data_file.h"
#include "core/tables/spelling.h"

namespace lrlab {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view ofManyFiles = "files-";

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

std::string editionOfFiles(const Strings& files, const Watch& watch) {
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
    return cat(ofManyFiles, sum);
}

std::string editionOfNames(const Strings& names) {
    std::uint64_t sum = 0;
    for (const std::string& name : names) {
        sum = checksumOf(plainSpelling(name) + '\n', sum);
    }
    return cat(sum);
}

bool hasChanged(const DataInfo& a, const DataInfo& b) {
    const Strings first = partsOf(a.edition);
    const Strings second = partsOf(b.edition);
    if (first.empty() || second.empty()) {
        return false;
    }
    return a.edition.starts_with(ofManyFiles) == b.edition.starts_with(ofManyFiles)
               ? partsDiffer(first, second)
               : a.trainingRows != b.trainingRows || a.validationRows != b.validationRows;
}

} // namespace lrlab
