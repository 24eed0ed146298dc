#include "core/base/saved_text.h"

#include "core/base/input_error.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <numeric>

namespace lrlab {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t blockBytes = 1 << 16;
constexpr std::size_t longestCharacter = 4;

[[noreturn]] void cannotRead() {
    throw InputError("", "cannot be read: " + std::generic_category().message(errno));
}

std::size_t asciiLength(std::string_view bytes) {
    const auto isHigh = [](unsigned char byte) { return byte >= 0x80; };
    // The first loop has no exit, so that it vectorises.
    return isHigh(std::accumulate(bytes.begin(), bytes.end(), char{0}, std::bit_or<char>()))
               ? std::ranges::find_if(bytes, isHigh) - bytes.begin()
               : bytes.size();
}

/// Converts as much of `bytes` as is in that encoding, and leaves the rest there.
std::string takeAsUtf8(std::string_view& bytes, const char* encoding) {
    std::string text;
    text.reserve(bytes.size());
    char* from = const_cast<char*>(bytes.data());
    std::size_t fromLeft = bytes.size();
    iconv_t converter = iconv_open("UTF-8", encoding);
    std::array<char, blockBytes> block;
    for (std::size_t room = 0; fromLeft > 0 && room < block.size();) {
        char* to = block.data();
        room = block.size();
        iconv(converter, &from, &fromLeft, &to, &room);
        text.append(block.data(), to);
    }
    iconv_close(converter);
    bytes.remove_prefix(bytes.size() - fromLeft);
    return text;
}

} // namespace

SavedText SavedText::ofFile(const fs::path& path) {
    std::error_code unknown;
    if (fs::exists(path, unknown) && !fs::is_regular_file(path, unknown)) {
        throw InputError("", fs::is_directory(path, unknown) ? "expected a file, got a folder"
                                                             : "expected a file, got a pipe or a device");
    }
    SavedText text;
    text.file_.open(path, std::ios::binary);
    if (!text.file_) {
        cannotRead();
    }
    text.size_ = static_cast<double>(fs::file_size(path, unknown));
    text.readBlock();
    text.takeByteOrderMark();
    return text;
}

SavedText SavedText::ofBytes(std::string bytes) {
    SavedText text;
    text.bytes_ = std::move(bytes);
    text.takeByteOrderMark();
    return text;
}

void SavedText::readBlock() {
    if (!file_.is_open() || bytes_.size() >= blockBytes) {
        return;
    }
    const std::size_t kept = bytes_.size();
    bytes_.resize(kept + blockBytes);
    file_.read(&bytes_[kept], blockBytes);
    if (file_.bad()) {
        cannotRead();
    }
    bytes_.resize(kept + static_cast<std::size_t>(file_.gcount()));
    read_ += static_cast<double>(file_.gcount());
    if (file_.eof()) {
        file_.close();
    }
}

void SavedText::takeByteOrderMark() {
    if (bytes_.starts_with("\xEF\xBB\xBF")) {
        bytes_.erase(0, 3);
    } else if (bytes_.starts_with("\xFF\xFE") || bytes_.starts_with("\xFE\xFF")) {
        encoding_ = bytes_.front() == '\xFF' ? "UTF-16LE" : "UTF-16BE";
        bytes_.erase(0, 2);
    }
}

std::string_view SavedText::next() {
    readBlock();
    std::string_view rest = bytes_;
    const std::size_t ascii = isWide() ? 0 : asciiLength(rest);
    if (ascii > 0 || rest.empty()) {
        piece_.assign(rest.substr(0, ascii));
        rest.remove_prefix(ascii);
    } else {
        if (encoding_.empty()) {
            std::string_view notUtf8 = rest;
            takeAsUtf8(notUtf8, "UTF-8");
            // A block may end within a character.
            encoding_ = notUtf8.size() < (file_.is_open() ? longestCharacter : 1) ? "UTF-8" : "Windows-1252";
        }
        piece_ = takeAsUtf8(rest, encoding_.c_str());
    }
    bytes_.erase(0, bytes_.size() - rest.size());
    const std::size_t end = binary_ ? 0 : piece_.find('\0');
    binary_ = end != std::string::npos;
    const std::string_view text = std::string_view(piece_).substr(0, end);
    if (text.empty() && (binary_ || !bytes_.empty())) {
        throw InputError("", isWide() ? "the file starts as UTF-16 but is damaged; save it as UTF-8"
                                      : "the file is not text in UTF-8, Windows-1252, or UTF-16 with a "
                                        "byte-order mark");
    }
    return text;
}

} // namespace lrlab
