#pragma once

#include "core/client/process_guard.h"
#include "core/protocol/wire.h"

#include <poll.h>
#include <sys/types.h>

#include <utility>

namespace lrlab {

/// An engine in a child process, for the window and the command line alike. Nothing but `endAndWait` waits.
///
/// To end it, its input is closed. One that has spoken gets two seconds to exit; one that has not may be in a
/// cluster's queue, where it reads nothing. Then a `ProcessGuard` ends it and whatever it left running.
class EngineProcess {
public:
    /// A shared one gets our standard error, and our terminal if we have one, where ssh may ask for a
    /// password.
    enum class Console : std::uint8_t { Own, Shared };

    /// `command` is a program and its arguments. Throws a system_error when it cannot be started.
    EngineProcess(const Strings& command, Console console);
    ~EngineProcess() { end(); }
    EngineProcess(const EngineProcess&) = delete;
    EngineProcess& operator=(const EngineProcess&) = delete;

    pid_t id() const { return id_; }
    /// Writes as much as fits at once. It never notices a loss, so its caller is not interrupted by one.
    void send(const Request& request);

    /// What to wait on before the next `exchange`.
    std::vector<pollfd> awaited() const;
    /// Moves the bytes that can be moved, and learns whether the process has exited.
    void exchange();
    /// From the bytes so far. Throws a ProtocolError.
    std::optional<Event> nextEvent();
    /// What it has written to a standard error of its own, and before its hello, since the last call.
    std::string takeLog() { return std::exchange(log_, {}); }
    /// Once it has exited, how: the rest of the sentence "The engine …".
    std::optional<std::string> loss() const;

    void endAndWait();

private:
    struct Ends;
    struct Channels;
    using Clock = std::chrono::steady_clock;

    void addToLog(std::string_view bytes);
    /// The part of a line that is a message. What a login shell or a container prints first goes to the log.
    std::string withoutBanner(const std::string& line);
    void flush();
    void end();

    /// Open until the process has exited, even after this is gone, so that its last words do not kill it.
    std::shared_ptr<Channels> channels_;
    std::optional<ProcessGuard> guard_;
    pid_t id_ = 0;
    std::string unsent_;
    std::size_t sent_ = 0;
    LineBuffer lines_;
    std::string log_;
    std::string lastErrors_;
    Console console_;
    std::size_t bannerBytes_ = 0;
    bool sentEvent_ = false;
    bool heardFrom_ = false;
    bool errorsOpen_ = true;
    std::optional<Clock::time_point> outputClosedAt_;
    std::optional<int> status_;
};

} // namespace lrlab
