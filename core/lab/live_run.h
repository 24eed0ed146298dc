#pragma once

#include "core/experiments/retrainer.h"
#include "core/lab/engine_access.h"

namespace lrlab {

/// The run of the design on screen: one that Train begins, or the current one, which follows each edit.
class LiveRun {
public:
    LiveRun(LabHost& host, RunList& runs, WorkList& work, EngineAccess& engines);

    /// Starts a run from step 0 that is kept, in place of the current one, and stops any other in progress.
    /// `design` is what it stands for, if that is not its plan. Throws an InputError when the plan cannot be
    /// trained.
    void train(const PlanPtr& plan, const std::string& title = {}, const PlanPtr& design = {});
    /// Brings the current run round to an edited design, or starts one, unless a kept run has that design,
    /// which is then shown. `plan` is the design or a try-out of it. Throws as `train` does.
    void retrain(const PlanPtr& plan, const PlanPtr& design, bool dragging);
    /// Removes the current run, or keeps it if Train began it.
    void dropCurrent();
    /// For a current run that was expected to be over by now. It is then shown as it goes.
    void noteOverdue();
    /// To be called after each event.
    void update();

    Retrainer& retrainer() { return retrainer_; }

private:
    /// False when no kept run has the design.
    bool showKeptRun(const Plan& plan, const Plan& design);
    RunEntry currentEntryOf(const RunPtr& run) const;
    Work workOf(const RunPtr& run) const;
    void rememberUnedited(const Plan& edited);
    void followRetrainer();
    void replaceCurrent(const RunPtr& run);

    LabHost& host_;
    RunList& runs_;
    WorkList& work_;
    EngineAccess& engines_;
    Retrainer retrainer_;
    /// The design that the current run is a try-out of; null when it trains the design itself.
    PlanPtr tryOutOf_;
    bool inDrag_ = false;
};

} // namespace lrlab
