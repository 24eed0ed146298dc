#include "core/client/engine_process.h"

#include "core/base/json.h"
#include "core/data/data_file.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <iostream>
#include <system_error>
#include <thread>

namespace lrlab {
namespace {

constexpr std::chrono::seconds timeToExit{2};

void closeEnd(int& end) { close(std::exchange(end, -1)); }

bool hasTerminal() {
    const int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC);
    return terminal >= 0 && close(terminal) == 0;
}

/// Hands over what is there, but no more than a flood should get before other work. False at the end of the
/// stream.
bool drain(int source, const std::function<void(std::string_view)>& take) {
    std::array<char, 65536> bytes;
    for (int block = 0; block < 16; ++block) {
        const ssize_t count = read(source, bytes.data(), bytes.size());
        if (count <= 0) {
            return count < 0 && (errno == EAGAIN || errno == EINTR);
        }
        take({bytes.data(), static_cast<std::size_t>(count)});
    }
    return true;
}

std::string exitText(int status) {
    if (!WIFSIGNALED(status)) {
        return cat("exited with status ", WEXITSTATUS(status));
    }
    return WTERMSIG(status) == SIGKILL
               ? "was killed (signal 9), by another program or for lack of memory"
               : cat("crashed with signal ", WTERMSIG(status), " (", strsignal(WTERMSIG(status)), ")");
}

} // namespace

/// Both ends of a pipe or a socket.
struct EngineProcess::Ends {
    explicit Ends(bool socket = false) {
        std::array<int, 2> ends{};
        if ((socket ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data())
                    : pipe2(ends.data(), O_CLOEXEC)) != 0) {
            throw std::system_error(errno, std::generic_category());
        }
        reader = ends[0];
        writer = ends[1];
    }
    ~Ends() {
        close(reader);
        close(writer);
    }
    Ends(const Ends&) = delete;
    Ends& operator=(const Ends&) = delete;

    int reader = -1;
    int writer = -1;
};

struct EngineProcess::Channels {
    /// A socket, unlike a pipe, can be written to without risk of SIGPIPE.
    Ends input{true};
    Ends output;
    Ends errors;
    /// Brings its status. The end of its output would not do, since a child of its own may hold that open.
    Ends exit;
};

EngineProcess::EngineProcess(const Strings& command, Console console)
    : channels_(std::make_shared<Channels>()), console_(console) {
    guard_.emplace();
    Strings words = command;
    std::vector<char*> arguments;
    for (std::string& word : words) {
        arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);
    const bool keepsTerminal = console == Console::Shared && hasTerminal();
    Ends failure;
    id_ = fork();
    if (id_ == 0) {
        if (keepsTerminal) {
            // Ctrl-C reaches all that share a terminal, and it is for the client to end the run in good
            // order.
            std::signal(SIGINT, SIG_IGN);
            std::signal(SIGHUP, SIG_IGN);
        } else {
            setsid();
        }
        guard_->enrolThisProcess(!keepsTerminal);
        std::signal(SIGPIPE, SIG_DFL);
        dup2(channels_->input.reader, STDIN_FILENO);
        dup2(channels_->output.writer, STDOUT_FILENO);
        dup2(console == Console::Own ? channels_->errors.writer : STDERR_FILENO, STDERR_FILENO);
        // Where our own input was closed, the socket has its number already, and dup2 has left it to be
        // closed.
        fcntl(STDIN_FILENO, F_SETFD, 0);
        execvp(arguments.front(), arguments.data());
        const int error = errno;
        _exit(write(failure.writer, &error, sizeof error) > 0 ? 127 : 126);
    }
    int error = id_ < 0 ? errno : 0;
    for (int* end :
         {&failure.writer, &channels_->input.reader, &channels_->output.writer, &channels_->errors.writer}) {
        closeEnd(*end);
    }
    while (read(failure.reader, &error, sizeof error) < 0 && errno == EINTR) {
    }
    for (const int end : {channels_->output.reader, channels_->errors.reader, channels_->exit.reader}) {
        fcntl(end, F_SETFL, O_NONBLOCK);
    }
    if (id_ > 0) {
        std::thread([id = id_, channels = channels_] {
            int status = 0;
            while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
            }
            std::ignore = write(channels->exit.writer, &status, sizeof status);
        }).detach();
    }
    if (error != 0) {
        throw std::system_error(error, std::generic_category(), command.front());
    }
}

void EngineProcess::send(const Request& request) {
    unsent_ += encode(request);
    flush();
}

void EngineProcess::flush() {
    const ssize_t count = ::send(channels_->input.writer, unsent_.data() + sent_, unsent_.size() - sent_,
                                 MSG_DONTWAIT | MSG_NOSIGNAL);
    sent_ += count > 0 ? static_cast<std::size_t>(count) : 0;
    if (sent_ == unsent_.size() || (count < 0 && errno != EAGAIN && errno != EINTR)) {
        unsent_.clear();
        sent_ = 0;
    }
}

std::vector<pollfd> EngineProcess::awaited() const {
    std::vector<pollfd> all{{channels_->exit.reader, POLLIN, 0}};
    if (!outputClosedAt_) {
        all.push_back({channels_->output.reader, POLLIN, 0});
    }
    if (errorsOpen_) {
        all.push_back({channels_->errors.reader, POLLIN, 0});
    }
    if (!unsent_.empty()) {
        all.push_back({channels_->input.writer, POLLOUT, 0});
    }
    return all;
}

void EngineProcess::exchange() {
    // First, so that all that it wrote before it exited is read below.
    if (int status = 0; read(channels_->exit.reader, &status, sizeof status) > 0) {
        status_ = status;
    }
    if (!unsent_.empty()) {
        flush();
    }
    errorsOpen_ = drain(channels_->errors.reader, [this](std::string_view bytes) { addToLog(bytes); });
    const bool outputOpen =
        drain(channels_->output.reader, [this](std::string_view bytes) { lines_.append(bytes); });
    if (!outputOpen && !outputClosedAt_) {
        outputClosedAt_ = Clock::now();
        // It is most likely on its way out, and its own status says more than our signal's would.
        heardFrom_ = true;
        end();
    }
}

void EngineProcess::addToLog(std::string_view bytes) {
    constexpr std::size_t mostKept = 2000;
    if (console_ == Console::Shared) {
        std::cerr << bytes;
    } else {
        log_ += bytes;
    }
    lastErrors_ += bytes;
    lastErrors_.erase(0, lastErrors_.size() - std::min(lastErrors_.size(), mostKept));
}

std::string EngineProcess::withoutBanner(const std::string& line) {
    constexpr std::size_t longestBanner = std::size_t{1} << 20;
    // A prompt has no line end, so the hello may follow it directly.
    const std::size_t start = line.find('{');
    const bool hasMessage =
        start != std::string::npos && Json::parse(line.substr(start), nullptr, false).contains("type");
    if (const std::string banner = hasMessage ? line.substr(0, start) : line; !banner.empty()) {
        addToLog(banner + '\n');
    }
    bannerBytes_ += hasMessage ? 0 : line.size() + 1;
    if (bannerBytes_ > longestBanner) {
        throw ProtocolError(cat("it has printed over 1 MB with no hello, such as ", quote(line)));
    }
    return hasMessage ? line.substr(start) : "";
}

std::optional<Event> EngineProcess::nextEvent() {
    while (std::optional<std::string> line = lines_.next()) {
        if (!sentEvent_) {
            line = withoutBanner(*line);
            if (line->empty()) {
                continue;
            }
        }
        if (std::optional<Event> event = decodeEvent(*line)) {
            heardFrom_ = sentEvent_ = true;
            return event;
        }
    }
    return std::nullopt;
}

std::optional<std::string> EngineProcess::loss() const {
    if (!status_) {
        return std::nullopt;
    }
    const bool weEndedIt =
        WIFSIGNALED(*status_) && outputClosedAt_ && Clock::now() - *outputClosedAt_ >= timeToExit;
    std::string reason = weEndedIt ? "closed its output" : exitText(*status_);
    const Strings lines = split(lastErrors_, "\n");
    if (lines.empty()) {
        return reason;
    }
    const std::string last =
        join({lines.end() - std::min<std::ptrdiff_t>(2, std::ssize(lines)), lines.end()}, " ");
    return cat(reason, ", saying “", legible(join(split(last, " \t\r"), " ").substr(0, 400)), "”");
}

void EngineProcess::end() {
    if (guard_) {
        shutdown(channels_->input.writer, SHUT_WR);
        guard_->allow(heardFrom_ ? timeToExit : std::chrono::seconds(0));
        guard_.reset();
    }
}

void EngineProcess::endAndWait() {
    end();
    // The guard kills it well before then, unless it is stuck in the kernel.
    for (const auto deadline = Clock::now() + 4 * timeToExit; !status_ && Clock::now() < deadline;) {
        std::vector<pollfd> ends = awaited();
        poll(ends.data(), ends.size(), 100);
        exchange();
        lines_ = {};
    }
}

} // namespace lrlab
