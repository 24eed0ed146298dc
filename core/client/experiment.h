#pragma once

#include "core/protocol/messages.h"

namespace lrlab {

struct Progress {
    Step done = 0;
    Step total = 0;
    std::optional<double> secondsLeft;
    std::optional<double> loss;
    /// The share that is done of a long validation under way; else 0.
    double validating = 0;
};

/// Work that is done by talking to an engine. It never waits: it sends requests and is handed events, so
/// the window's event loop and the command line's plain loop can both drive it.
class Experiment {
public:
    Experiment() = default;
    Experiment(const Experiment&) = delete;
    Experiment& operator=(const Experiment&) = delete;
    virtual ~Experiment() = default;

    virtual void start() = 0;
    /// Passes over events of other runs. A failure of run 0 ends it. Nonsense is a ProtocolError.
    virtual void receive(const Event& event) = 0;
    virtual void setPaused(bool paused) = 0;
    /// Asks the engine to end it early. It is done once the engine has answered.
    virtual void stop() = 0;
    /// Stops, and is done at once, for an owner that will hand it no more events.
    virtual void abandon() = 0;
    /// Ends at once as a failure, for an engine that is gone.
    virtual void fail(const std::string& reason) = 0;

    virtual bool done() const = 0;
    virtual bool paused() const = 0;
    virtual Progress progress() const = 0;
    /// Null unless it ended with an error.
    virtual const event::Failed* failure() const = 0;
};

} // namespace lrlab
