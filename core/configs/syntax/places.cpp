#include "core/configs/syntax/places.h"

#include <algorithm>

namespace lrlab {

std::string lineEndOf(std::string_view text) {
    const std::size_t end = text.find('\n');
    if (end == std::string_view::npos) {
        return text.find('\r') == std::string_view::npos ? "\n" : "\r";
    }
    return end > 0 && text[end - 1] == '\r' ? "\r\n" : "\n";
}

std::size_t lineBeginAt(std::string_view text, std::size_t place) {
    return place == 0 ? 0 : text.find_last_of("\r\n", place - 1) + 1;
}

std::size_t lineEndAt(std::string_view text, std::size_t place) {
    return std::min(text.find_first_of("\r\n", place), text.size());
}

} // namespace lrlab
