#pragma once

#include "core/engine/group_optimizer.h"
#include "core/engine/objective.h"
#include "core/engine/schedule_table.h"

namespace lrlab {

/// Trains one run in blocks of steps. The host waits for the device once a block, not once a step.
class Trainer {
public:
    /// `data` is null for a model that takes none. With `fusedUpdates`, the device must be the CPU.
    Trainer(RunSetup setup, const TaskInfo& info, const Dataset* data, c10::Device device, bool fusedUpdates,
            SendEvent send);

    void addTable(const request::Table& table) { table_.add(table); }
    /// False while it waits for a table.
    bool canAdvance() const { return table_.end() > step_; }
    /// Takes one block and reports it. Returns true when that ended the run.
    bool advance();
    /// Reports the end of the run.
    void end(RunStatus status);

private:
    /// A block's coefficients, by step and then group; empty for a group that is not due.
    struct Block {
        std::vector<std::optional<Coefficients>> onHost;
        at::Tensor onDevice;
    };

    Step blockLength() const;
    Block prepareBlock(Step length);
    at::Tensor computeGradient(Step step);
    void update(const Block& block, Step row);
    event::Metrics readBack(const at::Tensor& recorded) const;
    bool validationIsDue() const;

    RunSetup setup_;
    bool fusedUpdates_;
    SendEvent send_;
    ModelState state_;
    std::unique_ptr<Objective> objective_;
    Strings tracked_;
    std::vector<std::unique_ptr<GroupOptimizer>> optimizers_;
    ScheduleTable table_;
    Step step_ = 0;
    Step stepsPerBlock_ = 1;
    double seconds_ = 0;
};

} // namespace lrlab
