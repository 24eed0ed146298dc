#include "core/base/base64.h"

extern "C" {
#include <b64/cdecode.h>
#include <b64/cencode.h>
}

namespace lrlab {

std::string toBase64(const std::string& bytes) {
    std::string text(bytes.size() * 2 + 8, '\0');
    base64_encodestate state;
    base64_init_encodestate(&state);
    const auto length =
        base64_encode_block(bytes.data(), static_cast<int>(bytes.size()), text.data(), &state);
    text.resize(static_cast<std::size_t>(length) +
                static_cast<std::size_t>(base64_encode_blockend(text.data() + length, &state)));
    std::erase(text, '\n');
    return text;
}

std::string fromBase64(const std::string& text) {
    std::string bytes(text.size() + 1, '\0');
    base64_decodestate state;
    base64_init_decodestate(&state);
    bytes.resize(static_cast<std::size_t>(
        base64_decode_block(text.data(), static_cast<int>(text.size()), bytes.data(), &state)));
    return bytes;
}

} // namespace lrlab
