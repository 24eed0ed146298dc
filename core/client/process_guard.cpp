#include "core/client/process_guard.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <string>
#include <system_error>

namespace lrlab {
namespace {

// The last read returns when our end closes. It asks before it kills, since a killed srun would leave its job
// in the queue. In the background, it is no child of ours to wait for.
constexpr const char* watch = R"(exec 3<&0
{ read -r target && {
  read -r ticks; read -r rest
  while [ "${ticks:-0}" -gt 0 ] && kill -0 "${target#-}"; do sleep 0.05; ticks=$((ticks - 1)); done
  kill -s TERM -- "$target" && sleep 2 && kill -s KILL -- "$target"
}; } <&3 &)";
constexpr std::chrono::milliseconds tick{50};

} // namespace

ProcessGuard::ProcessGuard() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw std::system_error(errno, std::generic_category());
    }
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    // Out of reach of a signal to our whole group.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    std::array<std::string, 3> words{"/bin/sh", "-c", watch};
    const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
    pid_t shell = 0;
    const int error = posix_spawn(&shell, arguments[0], &files, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    close(ends[1]);
    if (error != 0) {
        close(ends[0]);
        throw std::system_error(error, std::generic_category());
    }
    line_ = ends[0];
    while (waitpid(shell, nullptr, 0) < 0 && errno == EINTR) {
    }
}

ProcessGuard::~ProcessGuard() { close(line_); }

void ProcessGuard::enrolThisProcess(bool leadsGroup) const { say(leadsGroup ? -getpid() : getpid()); }

void ProcessGuard::allow(std::chrono::milliseconds time) const { say(time / tick); }

void ProcessGuard::say(long number) const {
    std::array<char, 24> text{};
    char* const end = std::to_chars(text.begin(), text.end() - 1, number).ptr;
    *end = '\n';
    send(line_, text.data(), static_cast<std::size_t>(end + 1 - text.data()), MSG_NOSIGNAL);
}

} // namespace lrlab
