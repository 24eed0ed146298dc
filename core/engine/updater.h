#pragma once

#include "core/engine/optimizers/group_optimizer.h"
#include "core/engine/optimizers/joint_optimizer.h"
#include "core/engine/schedule_table.h"

#include <set>

namespace lrlab {

/// All of a run's optimizers. They change where a group thaws or switches, and a block of steps ends there.
class Updater {
public:
    /// The arguments must outlive it. With `fused`, the device must be the CPU.
    Updater(const RunSetup& setup, const ModelState& state, Objective& objective, bool fused);

    /// Sets the optimizers up as they are just before `step`, with what the checkpoint has for them.
    void restore(Step step, const StoredTensors& checkpoint);
    void save(NamedTensors& checkpoint) const;

    bool changesAt(Step step) const { return changes_.contains(step); }
    /// The first step after `step` at which the optimizers change, or the run's end.
    Step nextChange(Step step) const;

    /// Works out the coefficients of a block's steps, and sends them to the device at once.
    void prepare(const ScheduleTable& table, Step first, Step length);
    /// The model must hold the gradient of `loss`.
    void update(Step step, const at::Tensor& loss);

private:
    /// Starts the optimizers that begin at `step`, or with a checkpoint those that began before it.
    void start(Step step, const StoredTensors* checkpoint);
    void startGroup(std::size_t group, const Stage& stage, const StoredTensors* checkpoint);
    void startJoint(Step step, const StoredTensors* checkpoint);

    const RunSetup& setup_;
    const ModelState& state_;
    Objective& objective_;
    bool fused_;
    std::set<Step> changes_;
    /// By group: one, or several when it was put together from parameters with different counts.
    std::vector<std::vector<std::unique_ptr<GroupOptimizer>>> separate_;
    std::unique_ptr<JointOptimizer> joint_;
    /// The group whose curves the joint optimizer follows.
    std::size_t jointGroup_ = 0;

    Step blockStart_ = 0;
    /// By step, and then for the separate optimizers in order.
    std::vector<std::vector<Coefficients>> onHost_;
    at::Tensor onDevice_;
    std::vector<ChannelValues> jointValues_;
};

} // namespace lrlab
