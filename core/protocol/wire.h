#pragma once

#include "core/protocol/messages.h"

#include <stdexcept>

// Messages as lines of JSON.
namespace lrlab {

/// The other side sent something that the protocol does not allow.
class ProtocolError : public std::runtime_error {
public:
    explicit ProtocolError(const std::string& problem, RunId run = 0)
        : std::runtime_error(problem), run_(run) {}

    /// The run that the message was about, or 0 when that cannot be told.
    RunId run() const { return run_; }

private:
    RunId run_;
};

/// With its closing newline.
std::string encode(const Request& request);
std::string encode(const Event& event);

Request decodeRequest(std::string_view line);

/// Empty for a type of event that this version does not know, which a client passes over.
std::optional<Event> decodeEvent(std::string_view line);

/// Cuts a stream of bytes into lines.
class LineBuffer {
public:
    void append(std::string_view bytes);

    /// The next complete line that is not blank. A line over the limit is a ProtocolError, and is dropped.
    std::optional<std::string> next();

private:
    std::string bytes_;
    std::size_t lineStart_ = 0;
    std::size_t searched_ = 0;
    bool dropping_ = false;
};

} // namespace lrlab
