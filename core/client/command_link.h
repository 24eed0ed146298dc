#pragma once

#include "core/client/engine_link.h"
#include "core/client/engine_process.h"

namespace lrlab {

/// An engine that a shell command starts, such as `ssh box lrlab-cli serve`. Its standard error is ours.
class CommandLink final : public EngineLink {
public:
    explicit CommandLink(const std::string& command)
        : command_(command), process_({"/bin/sh", "-c", command}, EngineProcess::Console::Shared) {}
    ~CommandLink() override { process_.endAndWait(); }
    CommandLink(const CommandLink&) = delete;
    CommandLink& operator=(const CommandLink&) = delete;

    void send(Request request) override { process_.send(request); }
    std::optional<Event> receive() override;

    // The parts of `receive`, for a caller with several engines.
    /// Returns when one of them has news, or after a short wait.
    static void waitForAny(const std::vector<const CommandLink*>& links);
    void exchangeBytes() { process_.exchange(); }
    /// From the bytes so far. After the last of an engine that has exited, it throws a runtime_error.
    std::optional<Event> nextEvent();

private:
    std::string command_;
    EngineProcess process_;
};

} // namespace lrlab
