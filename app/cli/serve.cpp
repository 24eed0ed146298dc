#include "app/cli/commands.h"
#include "core/protocol/wire.h"

#include <unistd.h>

#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <thread>
#include <utility>

namespace lrlab::cli {
namespace {

/// Standard input, read on a thread of its own so that a client never blocks on an engine that is busy.
class Inbox {
public:
    struct Delivery {
        std::string bytes;
        bool closed = false;
    };

    void readAll() {
        std::array<char, 65536> block;
        for (bool open = true; open;) {
            const ssize_t count = read(STDIN_FILENO, block.data(), block.size());
            open = count > 0 || (count < 0 && errno == EINTR);
            std::unique_lock lock(mutex_);
            changed_.wait(lock, [&] { return waiting_.bytes.size() < limits::messageBytes; });
            waiting_.bytes.append(block.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
            waiting_.closed = !open;
            changed_.notify_all();
        }
    }

    Delivery take(bool wait) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return !wait || waiting_.closed || !waiting_.bytes.empty(); });
        changed_.notify_all();
        return std::exchange(waiting_, {});
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    Delivery waiting_;
};

/// Takes standard output for the protocol alone; whatever a library prints goes to standard error.
SendEvent claimStandardOutput() {
    std::FILE* output = fdopen(dup(STDOUT_FILENO), "w");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return [output](const Event& event) {
        const std::string line = encode(event);
        std::fwrite(line.data(), 1, line.size(), output);
        std::fflush(output);
    };
}

void deliverLines(LineBuffer& lines, Engine& engine, const SendEvent& send) {
    while (true) {
        try {
            const std::optional<std::string> line = lines.next();
            if (!line) {
                return;
            }
            engine.receive(decodeRequest(*line));
        } catch (const ProtocolError& error) {
            send(event::Failed{error.run(), error.what(), "", true});
            engine.drop(error.run());
        }
    }
}

} // namespace

void serve(const EngineOptions& options) {
    const SendEvent send = claimStandardOutput();
    Engine engine(options, send);
    const auto inbox = std::make_shared<Inbox>();
    std::thread([inbox] { inbox->readAll(); }).detach();
    LineBuffer lines;
    for (bool idle = true;; idle = !engine.work()) {
        const Inbox::Delivery delivery = inbox->take(idle);
        lines.append(delivery.closed ? delivery.bytes + '\n' : delivery.bytes);
        deliverLines(lines, engine, send);
        if (delivery.closed) {
            return;
        }
    }
}

} // namespace lrlab::cli
