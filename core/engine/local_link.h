#pragma once

#include "core/client/engine_link.h"
#include "core/engine/engine.h"

#include <chrono>
#include <deque>

namespace lrlab {

/// The built-in engine in this process. It works while the caller waits for an event.
class LocalLink final : public EngineLink {
public:
    explicit LocalLink(const EngineOptions& options)
        : engine_(options, [this](Event event) { events_.push_back(std::move(event)); }) {}

    void send(Request request) override { engine_.receive(request); }

    std::optional<Event> receive() override {
        // A round of a validation may have nothing to tell.
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(200);
        while (events_.empty() && engine_.work() && std::chrono::steady_clock::now() < deadline) {
        }
        if (events_.empty()) {
            return std::nullopt;
        }
        Event event = std::move(events_.front());
        events_.pop_front();
        return event;
    }

private:
    std::deque<Event> events_;
    Engine engine_;
};

} // namespace lrlab
