#pragma once

#include "core/protocol/messages.h"

namespace lrlab {

/// The user's model that the engines are to run; empty for the built-in ones.
struct EngineScript {
    std::string path;
    /// On this computer.
    std::string interpreter;

    bool operator==(const EngineScript&) const = default;
};

enum class LabChange : std::uint8_t {
    /// A run was added or removed, or its card was edited.
    Runs,
    /// The range of good values came, went or moved.
    Finding,
    /// Work has begun, so an earlier Stop is no longer waited for.
    WorkBegun,
    /// The current run has been replaced by one that may be brief.
    CurrentRun,
    /// Experiments have news, which can wait for the next frame,
    Progress,
    /// or for the next turn of the event loop,
    Milestone,
    /// or not at all.
    State
};

/// What the lab needs of the program around it: engines, and someone to tell.
class LabHost {
public:
    virtual ~LabHost() = default;

    virtual void send(Request request) = 0;
    /// Unless some are running.
    virtual void startEngines() = 0;
    /// Ends them all. The next ones run that script.
    virtual void resetEngines(EngineScript script) = 0;
    virtual const EngineScript& script() const = 0;
    /// The name of the device that has the run; empty when none has.
    virtual std::string deviceOf(RunId run) const = 0;

    virtual void notify(LabChange change) = 0;
    virtual void reportFailure(const event::Failed& failure) = 0;
};

} // namespace lrlab
