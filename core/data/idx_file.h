#pragma once

#include "core/data/data_source.h"

#include <filesystem>
#include <memory>

struct gzFile_s;

namespace lrlab {

/// An array of bytes in the IDX format of MNIST and its relatives, gzipped or not.
class IdxFile {
public:
    /// Reads the header. Every fault is an InputError that names the file.
    IdxFile(std::filesystem::path path, std::size_t dimensions);

    const Shape& shape() const { return shape_; }
    std::vector<std::uint8_t> readValues();
    /// For reading the values in pieces, with `requireEnd` after the last.
    void read(std::uint8_t* into, std::size_t count);
    void requireEnd();

private:
    [[noreturn]] void refuse(const std::string& problem) const;

    std::filesystem::path path_;
    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
    Shape shape_;
    std::size_t valueCount_ = 0;
};

/// Refuses a file that does not have a label for each image.
std::vector<std::uint8_t> readIdxLabels(const std::filesystem::path& path, std::int64_t imageCount);

} // namespace lrlab
