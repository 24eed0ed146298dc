#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace lrlab {

/// The CRC-32 of `bytes`, going on from that of the bytes `before` them.
std::uint64_t checksumOf(std::string_view bytes, std::uint64_t before = 0);

/// Blind to white space, so that an editor's line ends and indentation do not count as edits.
std::uint64_t checksumOfCode(std::string code);

} // namespace lrlab
