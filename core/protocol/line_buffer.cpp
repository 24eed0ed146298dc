#include "core/protocol/wire.h"

#include <utility>

namespace lrlab {

void LineBuffer::append(std::string_view bytes) {
    bytes_.erase(0, lineStart_);
    searched_ -= std::exchange(lineStart_, 0);
    bytes_.append(bytes);
}

std::optional<std::string> LineBuffer::next() {
    while (true) {
        const std::size_t newline = bytes_.find('\n', searched_);
        const bool complete = newline != std::string::npos;
        searched_ = complete ? newline + 1 : bytes_.size();
        const std::string_view line = std::string_view(bytes_).substr(lineStart_, searched_ - lineStart_);
        if (dropping_ || line.size() > limits::messageBytes) {
            lineStart_ = searched_;
            if (!std::exchange(dropping_, !complete)) {
                throw ProtocolError(
                    cat("a message is longer than the limit of ", limits::messageBytes >> 20U, " MiB"));
            }
        } else if (complete) {
            lineStart_ = searched_;
            if (!trim(line).empty()) {
                return std::string(trim(line));
            }
        }
        if (!complete) {
            return std::nullopt;
        }
    }
}

} // namespace lrlab
