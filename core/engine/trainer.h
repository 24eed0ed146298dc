#pragma once

#include "core/engine/group_probe.h"
#include "core/engine/updater.h"

namespace lrlab {

/// Trains one run in blocks of steps. Under first-order optimizers the host waits for the device once a
/// block, not once a step.
class Trainer {
public:
    /// `data` is null for a model that takes none. With `fusedUpdates`, the device must be the CPU.
    /// `checkpoint` is the file to go on from, when the setup resumes.
    Trainer(RunSetup setup, const TaskInfo& info, const Dataset* data, c10::Device device, bool fusedUpdates,
            std::string_view checkpoint, SendEvent send);

    void addTable(const request::Table& table) { table_.add(table); }
    /// False while it waits for a table.
    bool canAdvance() const { return table_.end() > step_; }
    /// Takes one block and reports it. Returns true when that ended the run.
    bool advance();
    /// Reports the end of the run.
    void end(RunStatus status);

private:
    void resume(std::string_view file);
    std::string checkpointFile() const;
    Step blockLength() const;
    /// Returns a column a step: its loss, and then the tracked values.
    at::Tensor takeSteps(Step length);
    event::Metrics readBack(const at::Tensor& recorded) const;
    bool validationIsDue() const;

    RunSetup setup_;
    SendEvent send_;
    ModelState state_;
    std::unique_ptr<Objective> objective_;
    Strings tracked_;
    Updater updater_;
    GroupProbe probe_;
    Step step_;
    ScheduleTable table_;
    Step stepsPerBlock_ = 1;
    double seconds_ = 0;
};

} // namespace lrlab
