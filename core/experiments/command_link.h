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

private:
    void exchangeBytes();
    /// Closes the connection and waits a moment for the exit; says how the process ended.
    std::string finish();

    std::string command_;
    pid_t process_ = -1;
    int socket_ = -1;
    std::string unsent_;
    LineBuffer lines_;
};

} // namespace lrlab
