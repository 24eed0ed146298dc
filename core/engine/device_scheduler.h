#pragma once

#include "core/engine/engine.h"
#include "core/engine/trainer.h"

namespace lrlab {

using Trainers = std::vector<Trainer*>;

/// Under a frame, which keeps curves live and lets a new design start soon.
inline constexpr std::chrono::milliseconds roundTime{8};

/// Shares a device among the runs.
class DeviceScheduler {
public:
    virtual ~DeviceScheduler() = default;

    /// The runs of one request. Each stays until it is removed.
    virtual void add(const Trainers& runs) = 0;
    virtual void remove(RunId run) = 0;
    /// Drops what it keeps for runs to come, which may hold on to a data set.
    virtual void makeRoom() {}
    /// Advances some or all of the runs, and others the next time. One that goes wrong ends with its failure.
    virtual void work(const Trainers& ready) = 0;

    /// How many runs are worth having at once.
    virtual int runsAtOnce() const = 0;
    /// True when runs gain from being started in one request.
    virtual bool stacks() const = 0;
};

/// Runs side by side on `options.threads` cores.
std::unique_ptr<DeviceScheduler> makeHostScheduler(const EngineOptions& options);

/// Runs in tensor operations, which `recorder` replays unless it is empty.
std::unique_ptr<DeviceScheduler> makeTensorScheduler(const EngineOptions& options, Recorder recorder,
                                                     SendEvent send);

} // namespace lrlab
