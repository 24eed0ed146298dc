#include "core/data/idx_file.h"

#include "core/base/input_error.h"
#include "core/data/data_file.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>

namespace lrlab {

IdxFile::IdxFile(std::filesystem::path path, std::size_t dimensions)
    : path_(std::move(path)), file_(gzopen(path_.c_str(), "rb"), gzclose) {
    if (!file_) {
        refuse("cannot be read: " + std::generic_category().message(errno));
    }
    constexpr std::uint8_t unsignedBytes = 8;
    std::array<std::uint8_t, 4> word{};
    read(word.data(), word.size());
    if (word[0] != 0 || word[1] != 0 || word[2] != unsignedBytes || word[3] != dimensions) {
        refuse(cat("is not an IDX file of bytes with ",
                   counted(static_cast<std::int64_t>(dimensions), "dimension")));
    }
    double values = 1;
    for (std::size_t i = 0; i < dimensions; ++i) {
        read(word.data(), word.size());
        std::int64_t size = 0;
        for (const std::uint8_t byte : word) {
            size = size * 256 + byte;
        }
        shape_.push_back(size);
        values *= static_cast<double>(size);
    }
    if (values == 0) {
        refuse("is empty");
    }
    const double mostValues = static_cast<double>(std::filesystem::file_size(path_)) *
                              (gzdirect(file_.get()) ? 1 : bestDeflateRatio);
    if (values > mostValues) {
        refuse(cat("is cut short: its header promises ", byteSize(values)));
    }
    valueCount_ = static_cast<std::size_t>(values);
}

std::vector<std::uint8_t> IdxFile::readValues() {
    std::vector<std::uint8_t> values(valueCount_);
    read(values.data(), values.size());
    requireEnd();
    return values;
}

void IdxFile::requireEnd() {
    // Reading on to the end makes zlib compare the checksum.
    int status = Z_OK;
    const bool hasMore = gzgetc(file_.get()) >= 0;
    if (gzerror(file_.get(), &status); hasMore || status != Z_OK) {
        refuse(hasMore ? "holds more than its header says" : "is damaged");
    }
}

void IdxFile::read(std::uint8_t* into, std::size_t count) {
    if (gzfread(into, 1, count, file_.get()) != count) {
        refuse("is cut short or damaged");
    }
}

void IdxFile::refuse(const std::string& problem) const {
    throw InputError("", cat(path_.string(), " ", problem));
}

std::vector<std::uint8_t> readIdxLabels(const std::filesystem::path& path, std::int64_t imageCount) {
    IdxFile file(path, 1);
    if (file.shape()[0] != imageCount) {
        throw InputError("",
                         cat(path.string(), " has ", file.shape()[0], " labels for ", imageCount, " images"));
    }
    return file.readValues();
}

} // namespace lrlab
