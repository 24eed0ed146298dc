#include "core/experiments/command_link.h"

#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>
#include <utility>

namespace lrlab {

CommandLink::CommandLink(std::string command) : command_(std::move(command)) {
    // A socket, unlike a pipe, can be written to without risk of SIGPIPE.
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot start the engine");
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    std::string shell = "/bin/sh";
    std::string flag = "-c";
    // Ctrl-C reaches the whole process group, and it is for the client to end the run in good order.
    std::string script = "trap '' INT HUP; " + command_;
    const std::array<char*, 4> arguments{shell.data(), flag.data(), script.data(), nullptr};
    const int error = posix_spawn(&process_, shell.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    socket_ = ends[0];
    if (error != 0) {
        close(socket_);
        throw std::system_error(error, std::generic_category(), "cannot start the engine");
    }
}

CommandLink::~CommandLink() {
    if (socket_ >= 0) {
        // One that still waits in a cluster's queue does not read its input, so it would not see that close.
        if (!heardFrom_) {
            kill(process_, SIGTERM);
        }
        finish();
    }
}

std::optional<Event> CommandLink::receive() {
    if (std::optional<Event> event = nextEvent()) {
        return event;
    }
    waitForAny({this});
    exchangeBytes();
    return nextEvent();
}

std::optional<Event> CommandLink::nextEvent() {
    while (const std::optional<std::string> line = lines_.next()) {
        if (std::optional<Event> event = decodeEvent(*line)) {
            return event;
        }
    }
    return std::nullopt;
}

void CommandLink::waitForAny(const std::vector<const CommandLink*>& links) {
    constexpr int waitMilliseconds = 100;
    std::vector<pollfd> sockets;
    sockets.reserve(links.size());
    for (const CommandLink* link : links) {
        sockets.push_back(
            {link->socket_, static_cast<short>(link->unsent_.empty() ? POLLIN : POLLIN | POLLOUT), 0});
    }
    poll(sockets.data(), sockets.size(), waitMilliseconds);
}

void CommandLink::exchangeBytes() {
    if (const ssize_t sent = ::send(socket_, unsent_.data(), unsent_.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        sent > 0) {
        unsent_.erase(0, static_cast<std::size_t>(sent));
    }
    std::array<char, 65536> bytes;
    const ssize_t count = recv(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT);
    if (count > 0) {
        heardFrom_ = true;
        lines_.append({bytes.data(), static_cast<std::size_t>(count)});
    } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
        throw std::runtime_error(cat("the engine ", quote(command_), " ", finish()));
    }
}

std::string CommandLink::finish() {
    using namespace std::chrono_literals;
    close(std::exchange(socket_, -1));
    const auto deadline = std::chrono::steady_clock::now() + 3s;
    int status = 0;
    while (waitpid(process_, &status, WNOHANG) == 0) {
        if (std::chrono::steady_clock::now() > deadline) {
            kill(process_, SIGKILL);
            waitpid(process_, &status, 0);
            return "closed its output";
        }
        std::this_thread::sleep_for(5ms);
    }
    return WIFSIGNALED(status) ? cat("was ended by a signal: ", strsignal(WTERMSIG(status)))
                               : cat("exited with status ", WEXITSTATUS(status));
}

} // namespace lrlab
