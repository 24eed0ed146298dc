#pragma once

#include "core/engine/optimizers/group_optimizer.h"
#include "core/engine/optimizers/joint_optimizer.h"
#include "core/engine/schedule_table.h"

#include <set>

namespace lrlab {

/// All of a run's optimizers. They change where a group thaws or switches, and a block of steps ends there.
/// State belongs to parameters, so a resumed group whose parameters have different counts runs as several.
class Updater {
public:
    /// A group has one, or several when its parameters differ in being spared, in being taken as matrices or
    /// in their counts.
    struct Separate {
        std::size_t group;
        std::unique_ptr<GroupOptimizer> optimizer;
        bool isSpared = false;
        /// It has begun from nothing, and has yet to meet the others of its kind.
        bool isNew = true;
    };

    /// The arguments must outlive it.
    Updater(const RunSetup& setup, const ModelState& state, Objective& objective);

    /// Sets the optimizers up as they are just before `step`, with what the checkpoint has for them.
    void restore(Step step, const StoredTensors& checkpoint);
    void save(NamedTensors& checkpoint) const;

    /// Starts the optimizers that take over at `step`, which must then be taken.
    void beginAt(Step step);
    /// The first step after `step` at which the optimizers change, or the run's end.
    Step nextChange(Step step) const;

    const std::vector<Separate>& separate() const { return separate_; }
    bool isJoint() const { return joint_ != nullptr; }
    bool canBeRecorded() const;
    /// Those of the group's optimizer; undefined unless it finds its own rate.
    at::Tensor estimatesOf(std::size_t group) const;
    /// The steps between the group's updates.
    Step interval(std::size_t group) const { return intervals_[group]; }

    /// It is called once for each step, in order.
    Coefficients next(const Separate& one, const ScheduleTable& table, Step step);
    /// The model must hold the gradient of `loss`.
    void updateJointly(const ScheduleTable& table, Step step, const at::Tensor& loss);
    /// Clips the model's gradient and applies the separate optimizers, in host memory.
    void updateOnHost(const ScheduleTable& table, Step step);

private:
    /// Starts the optimizers that begin at `step`, or with a checkpoint those that began before it.
    void start(Step step, const StoredTensors* checkpoint);
    void startGroup(std::size_t group, const Stage& stage, const StoredTensors* checkpoint);
    /// A newcomer takes the rate that the others of its kind have found.
    void shareEstimates();
    void startJoint(Step step, const StoredTensors* checkpoint);

    const RunSetup& setup_;
    const ModelState& state_;
    Objective& objective_;
    /// Those that are yet to begin.
    std::set<Step> changes_;
    std::vector<Step> intervals_;
    std::vector<Separate> separate_;
    std::map<const Kind*, Terms<double>> pools_;
    std::unique_ptr<JointOptimizer> joint_;
    /// The group whose curves the joint optimizer follows.
    std::size_t jointGroup_ = 0;
};

} // namespace lrlab
