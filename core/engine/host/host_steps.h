#pragma once

#include "core/engine/host/group_probe.h"
#include "core/engine/host/host_network.h"
#include "core/engine/run_state.h"

namespace lrlab {

/// Takes a run's steps on the CPU, one after another, with fused updates.
class HostSteps {
public:
    /// `run` must outlive it. Autograd serves second-order optimizers, whatever is asked.
    HostSteps(RunState& run, int threads, bool byAutograd);

    /// No more steps after the deadline or a loss that is not finite. A step of many batches may take several
    /// calls, which give empty blocks.
    Block take(Step most, Clock::time_point deadline);
    void addScores(ScoreSums& sums);

private:
    RunState& run_;
    int threads_;
    bool byAutograd_;
    GroupProbe probe_;
    std::optional<HostNetwork> training_;
    /// The step at which the optimizers next change, and so a parameter may thaw.
    Step trainingUntil_ = 0;
    std::optional<HostNetwork> validating_;
};

} // namespace lrlab
