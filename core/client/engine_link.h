#pragma once

#include "core/client/run.h"

namespace lrlab {

/// A way to an engine, for a caller that may wait.
class EngineLink {
public:
    virtual ~EngineLink() = default;

    virtual void send(Request request) = 0;
    /// The next event, or nothing after a short wait. A lost engine is a runtime_error.
    virtual std::optional<Event> receive() = 0;

    SendRequest sender() {
        return [this](Request request) { send(std::move(request)); };
    }
};

/// Runs the experiment to its end and throws its failure, if any. `onTurn` sees each event, and null
/// after each wait that brought none.
inline void conduct(Experiment& experiment, EngineLink& link,
                    const std::function<void(const Event*)>& onTurn = {}) {
    experiment.start();
    while (!experiment.done()) {
        const std::optional<Event> event = link.receive();
        if (event) {
            experiment.receive(*event);
        }
        if (onTurn) {
            onTurn(event ? &*event : nullptr);
        }
    }
    if (experiment.failure()) {
        rethrow(*experiment.failure());
    }
}

/// Runs of the plans, started in one request and taken to their ends. It throws the first failure. `onEvent`
/// sees each event.
std::vector<RunRecord> trainTogether(const std::vector<PlanPtr>& plans, EngineLink& link,
                                     const RunOptions& options = {},
                                     const std::function<void(const Event&)>& onEvent = {});

} // namespace lrlab
