#pragma once

#include "core/base/input_error.h"

#include <filesystem>
#include <istream>
#include <memory>

// The one place where users' bytes become text: libmagic tells their encoding, and iconv converts them.
namespace lrlab {

/// The bytes are not text in the encoding that was named or found.
class EncodingError : public InputError {
public:
    explicit EncodingError(const std::string& problem) : InputError("", problem) {}
};

/// Gives a text as UTF-8 with no byte-order mark, a piece at a time.
class TextDecoder {
public:
    /// `encoding` is any of iconv's names. With none, it is found from the first bytes that are not ASCII.
    TextDecoder(std::unique_ptr<std::istream> bytes, std::string encoding);

    /// Empty at the end, and valid until the next call. Throws an EncodingError once all before the fault is
    /// handed over.
    std::string_view next();

    std::size_t bytesRead() const { return bytesRead_; }
    /// Empty while none was named and all has been ASCII.
    const std::string& encoding() const { return encoding_; }

private:
    void readBlock();
    void convert();

    std::unique_ptr<std::istream> stream_;
    std::string encoding_;
    bool named_;
    std::shared_ptr<void> converter_;
    std::size_t bytesRead_ = 0;
    std::string bytes_;
    std::string piece_;
    bool atStart_ = true;
    bool metZero_ = false;
};

/// Errors are InputErrors, which leave naming the file to the caller.
TextDecoder openText(const std::filesystem::path& path, const std::string& encoding = {});

/// All of a text at once.
std::string decodeText(std::string_view bytes, const std::string& encoding = {});

/// `text` in the encoding that `decodeText` read `bytes` in, with their byte-order mark if they have one.
std::string encodeLike(std::string_view bytes, const std::string& encoding, const std::string& text);

/// The UTF-16 or UTF-32 that a byte-order mark declares; else empty.
std::string wideEncodingOf(std::string_view bytes);

std::string_view withoutByteOrderMark(std::string_view utf8);

/// Throws an InputError at `field` unless iconv knows the name.
void checkEncoding(const std::string& name, const std::string& field);

} // namespace lrlab
