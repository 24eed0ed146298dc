#include "core/base/text_decoder.h"

#include "core/base/text.h"

#include <iconv.h>
#include <magic.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <map>
#include <numeric>
#include <sstream>
#include <utility>

namespace lrlab {
namespace {

constexpr std::size_t blockBytes = 1 << 16;

[[noreturn]] void cannotRead() {
    throw InputError("", "cannot be read: " + std::generic_category().message(errno));
}

/// Null for a name that iconv does not know. A slash would give it orders, such as to drop what it cannot
/// read.
std::shared_ptr<void> converterFrom(const std::string& encoding, const std::string& to = "UTF-8") {
    if (encoding.empty() || encoding.find('/') != std::string::npos) {
        return nullptr;
    }
    iconv_t converter = iconv_open(to.c_str(), encoding.c_str());
    return reinterpret_cast<std::intptr_t>(converter) == -1 ? nullptr
                                                            : std::shared_ptr<void>(converter, iconv_close);
}

std::size_t asciiLength(std::string_view bytes) {
    const auto isHigh = [](unsigned char byte) { return byte >= 0x80; };
    // The first loop has no exit, so that it vectorises.
    return isHigh(std::accumulate(bytes.begin(), bytes.end(), char{0}, std::bit_or<char>()))
               ? std::ranges::find_if(bytes, isHigh) - bytes.begin()
               : bytes.size();
}

std::string encodingOf(std::string_view bytes) {
    static const std::map<std::string_view, std::string> iconvNames{
        {"utf-16le", "UTF-16LE"},        {"utf-16be", "UTF-16BE"},     {"utf-32le", "UTF-32LE"},
        {"utf-32be", "UTF-32BE"},        {"us-ascii", "Windows-1252"}, {"iso-8859-1", "Windows-1252"},
        {"unknown-8bit", "Windows-1252"}};
    // libmagic calls a lone byte binary, and any text that has a control character.
    std::string sample = std::string(bytes.substr(0, blockBytes)) + '\n';
    std::ranges::replace_if(
        sample, [](char byte) { return (byte > 0 && byte < ' ') || byte == '\x7F'; }, ' ');
    const std::unique_ptr<magic_set, void (*)(magic_t)> magic(
        magic_open(MAGIC_MIME_ENCODING | MAGIC_NO_CHECK_SOFT |
                   (MAGIC_NO_CHECK_BUILTIN & ~MAGIC_NO_CHECK_ENCODING)),
        magic_close);
    // Encodings need none of its database.
    magic_load(magic.get(), "/dev/null");
    const char* const answer = magic_buffer(magic.get(), sample.data(), sample.size());
    const auto known = iconvNames.find(answer ? answer : "");
    return known == iconvNames.end() ? "UTF-8" : known->second;
}

std::string restOf(TextDecoder& decoder, std::size_t likelyBytes) {
    std::string text;
    text.reserve(likelyBytes);
    for (std::string_view piece = decoder.next(); !piece.empty(); piece = decoder.next()) {
        text += piece;
    }
    return text;
}

} // namespace

std::string wideEncodingOf(std::string_view bytes) {
    // The mark alone decides, whatever odd characters follow it.
    const std::string found = encodingOf(bytes.substr(0, 4));
    return found.starts_with("UTF-16") || found.starts_with("UTF-32") ? found : "";
}

std::string_view withoutByteOrderMark(std::string_view utf8) {
    return utf8.substr(utf8.starts_with("\uFEFF") ? 3 : 0);
}

void checkEncoding(const std::string& name, const std::string& field) {
    if (!name.empty() && !converterFrom(name)) {
        throw InputError(field, cat("unknown encoding ", quote(name),
                                    "; expected one such as UTF-8, UTF-16LE, "
                                    "Windows-1250 or Shift_JIS, as iconv --list names them"));
    }
}

TextDecoder::TextDecoder(std::unique_ptr<std::istream> bytes, std::string encoding)
    : stream_(std::move(bytes)), encoding_(std::move(encoding)), named_(!encoding_.empty()) {
    checkEncoding(encoding_, "encoding");
    readBlock();
    encoding_ = named_ ? encoding_ : wideEncodingOf(bytes_);
    bytes_ = std::string(withoutByteOrderMark(bytes_));
}

void TextDecoder::readBlock() {
    if (const std::size_t kept = bytes_.size(); kept < blockBytes && stream_->good()) {
        bytes_.resize(kept + blockBytes);
        if (stream_->read(&bytes_[kept], blockBytes).bad()) {
            cannotRead();
        }
        bytes_.resize(kept + static_cast<std::size_t>(stream_->gcount()));
        bytesRead_ += bytes_.size() - kept;
    }
}

void TextDecoder::convert() {
    if (!converter_) {
        // After a space, no two letters are taken for a byte-order mark.
        encoding_ = encoding_.empty() ? encodingOf(" " + bytes_) : encoding_;
        converter_ = converterFrom(encoding_);
    }
    if (!converter_) {
        throw EncodingError(cat("this system's iconv cannot read ", encoding_, "; save the file as UTF-8"));
    }
    piece_.resize(3 * bytes_.size() + 16);
    char* from = bytes_.data();
    char* to = piece_.data();
    std::size_t left = bytes_.size();
    std::size_t room = piece_.size();
    iconv(converter_.get(), &from, &left, &to, &room);
    piece_.resize(piece_.size() - room);
    bytes_.erase(0, bytes_.size() - left);
}

std::string_view TextDecoder::next() {
    readBlock();
    // ASCII says nothing of the encoding, and most tables are nothing else.
    if (const std::size_t ascii = encoding_.empty() ? asciiLength(bytes_) : 0; ascii > 0 || bytes_.empty()) {
        piece_.assign(bytes_, 0, ascii);
        bytes_.erase(0, ascii);
    } else {
        convert();
    }
    const std::string_view piece = std::exchange(atStart_, false) ? withoutByteOrderMark(piece_) : piece_;
    const std::size_t end = metZero_ ? 0 : piece.find('\0');
    metZero_ = end != std::string::npos;
    const std::string_view text = piece.substr(0, end);
    if (text.empty() && (metZero_ || !bytes_.empty())) {
        throw EncodingError(
            named_ ? "the file is not text in " + encoding_
                   : "the file is not text in UTF-8, Windows-1252, or UTF-16 with a byte-order mark");
    }
    return text;
}

TextDecoder openText(const std::filesystem::path& path, const std::string& encoding) {
    namespace fs = std::filesystem;
    if (std::error_code unknown; fs::exists(path, unknown) && !fs::is_regular_file(path, unknown)) {
        throw InputError("", fs::is_directory(path, unknown) ? "expected a file, got a folder"
                                                             : "expected a file, got a pipe or a device");
    }
    auto file = std::make_unique<std::ifstream>(path, std::ios::binary);
    if (!*file) {
        cannotRead();
    }
    return {std::move(file), encoding};
}

std::string decodeText(std::string_view bytes, const std::string& encoding) {
    TextDecoder decoder(std::make_unique<std::istringstream>(std::string(bytes)), encoding);
    return restOf(decoder, bytes.size());
}

std::string encodeLike(std::string_view bytes, const std::string& encoding, const std::string& text) {
    TextDecoder decoder(std::make_unique<std::istringstream>(std::string(bytes)), encoding);
    const std::string old = restOf(decoder, bytes.size());
    const auto encoded = [&](std::string utf8) {
        std::string made(4 * utf8.size() + 16, ' ');
        char* from = utf8.data();
        char* to = made.data();
        std::size_t left = utf8.size();
        std::size_t room = made.size();
        iconv(converterFrom("UTF-8", decoder.encoding().empty() ? "UTF-8" : decoder.encoding()).get(), &from,
              &left, &to, &room);
        return made.substr(0, made.size() - room);
    };
    const std::string body = encoded(old);
    if (!bytes.ends_with(body) || bytes.size() > body.size() + 4) {
        throw EncodingError("the file cannot be written in its own encoding; save it as UTF-8");
    }
    return cat(bytes.substr(0, bytes.size() - body.size()), encoded(text));
}

} // namespace lrlab
