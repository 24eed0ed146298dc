#pragma once

#include "core/experiments/engine_link.h"
#include "core/protocol/wire.h"

#include <sys/types.h>

namespace lrlab {

/// An engine that a shell command starts, such as `ssh box lrlab-cli serve`. Its standard error is ours.
class CommandLink final : public EngineLink {
public:
    explicit CommandLink(std::string command);
    ~CommandLink() override;
    CommandLink(const CommandLink&) = delete;
    CommandLink& operator=(const CommandLink&) = delete;

    void send(Request request) override { unsent_ += encode(request); }
    std::optional<Event> receive() override;

    // The parts of `receive`, for a caller with several engines.
    /// Returns when one of them can be read or written to, or after a short wait.
    static void waitForAny(const std::vector<const CommandLink*>& links);
    void exchangeBytes();
    /// From the bytes so far.
    std::optional<Event> nextEvent();

private:
    /// Closes the connection and waits a moment for the exit; says how the process ended.
    std::string finish();

    std::string command_;
    pid_t process_ = -1;
    int socket_ = -1;
    std::string unsent_;
    LineBuffer lines_;
    bool heardFrom_ = false;
};

} // namespace lrlab
