#pragma once

#include "core/client/engine_link.h"
#include "core/engine/engine.h"

#include <deque>

namespace lrlab {

/// The built-in engine in this process. It works while the caller waits for an event.
class LocalLink final : public EngineLink {
public:
    explicit LocalLink(const EngineOptions& options)
        : engine_(options, [this](Event event) { events_.push_back(std::move(event)); }) {}

    void send(Request request) override { engine_.receive(request); }

    std::optional<Event> receive() override {
        if (events_.empty()) {
            engine_.work();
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
