#pragma once

#include "core/engine/batch_order.h"
#include "core/engine/block.h"
#include "core/engine/updater.h"
#include "core/engine/weight_average.h"

namespace lrlab {

/// All that a run holds between two steps. `HostSteps` or `TensorSteps` moves it on.
class RunState {
public:
    /// `dataset` is null for a model that takes none. `checkpoint` is the file to go on from, when the setup
    /// resumes.
    RunState(RunSetup runSetup, TaskInfo taskInfo, const Dataset* dataset, c10::Device device,
             std::string_view checkpoint);
    RunState(const RunState&) = delete;
    RunState& operator=(const RunState&) = delete;

    std::string checkpointFile() const;
    /// The groups to measure. They depend on the step alone, so a resumed run measures the same. The result
    /// is good until the next call.
    const GroupIndices& sampledGroups(Step at);
    GroupSample sampleOf(Step at, std::size_t group, const GroupSums& sums) const;

    const RunSetup setup;
    const TaskInfo info;
    const std::optional<Dataset> data;
    std::optional<BatchOrder> order;
    ModelState state;
    const std::unique_ptr<Objective> objective;
    Updater updater;
    std::optional<WeightAverage> average;
    /// The next to take.
    Step step;
    ScheduleTable table;

private:
    void resume(std::string_view file);

    GroupIndices sampled_;
};

} // namespace lrlab
