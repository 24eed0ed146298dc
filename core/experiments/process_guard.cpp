#include "core/experiments/process_guard.h"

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

// The second read returns when our end closes. It asks before it kills, since a killed srun would leave its
// job in the queue. In the background, it is no child of ours to wait for.
constexpr const char* watch = R"(exec 3<&0
{ read -r group && { read -r rest; kill -s TERM -- "-$group" && sleep 2 && kill -s KILL -- "-$group"; }; } <&3 &)";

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

void ProcessGuard::enrolThisProcess() const {
    setsid();
    std::array<char, 24> text{};
    char* const end = std::to_chars(text.begin(), text.end() - 1, getpid()).ptr;
    *end = '\n';
    send(line_, text.data(), static_cast<std::size_t>(end + 1 - text.data()), MSG_NOSIGNAL);
}

} // namespace lrlab
