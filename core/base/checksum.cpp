#include "core/base/checksum.h"

#include <zlib.h>

namespace lrlab {

std::uint64_t checksumOf(std::string_view bytes, std::uint64_t before) {
    return crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::uint64_t checksumOfCode(std::string code) {
    std::erase_if(code, [](char letter) {
        return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
    });
    return checksumOf(code);
}

} // namespace lrlab
