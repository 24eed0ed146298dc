#pragma once

#include "core/client/run.h"

namespace lrlab {

/// Keeps one run in step with a design that is being edited. It steers that run where it can, and otherwise
/// starts another from the last checkpoint before the change. Its owner hands the runs their events.
class Retrainer {
public:
    using OptionsFor = std::function<RunOptions(const Plan&)>;

    /// `wantsFiles` is asked when a run is replaced: whether it is stopped in good order, or just discarded.
    Retrainer(
        SendRequest send, OptionsFor optionsFor, std::function<bool()> wantsFiles = [] { return false; });

    /// Brings the run round to `plan`, now or in a later `update`. While `dragging`, a run that is about to
    /// end is let finish, so that whole curves keep coming. Throws an InputError as `Run` does.
    void follow(PlanPtr plan, bool dragging);
    /// To be called after each event.
    void update();
    /// Gives up the plan that was last given.
    void stopFollowing() { wanted_.reset(); }

    /// Null before the first and after `setRun(nullptr)`.
    const RunPtr& run() const { return run_; }
    /// Makes another run the one to steer or replace; the one before is left to itself.
    void setRun(RunPtr run);
    /// How long the run's own steps take in all, as far as it or the last like it has shown.
    std::optional<double> expectedSeconds() const;

    /// A run from step 0 that is left to itself and is yet to be started. Later ones may branch from it.
    RunPtr trainAfresh(PlanPtr plan);

    /// The last checkpoint in the engine, at or before `step`, that a run of `plan` may go on from.
    std::optional<Branch> branchFor(const Plan& plan, Step step = never) const;

    /// For a new engine, which has no checkpoints.
    void forgetEngine();
    void setCanSteer(bool can) { canSteer_ = can; }

private:
    RunPtr makeRun(PlanPtr plan, std::optional<Branch> branch);
    bool tryToSteer();
    bool mustWait() const;
    std::optional<double> secondsPerStep() const;

    SendRequest send_;
    OptionsFor optionsFor_;
    std::function<bool()> wantsFiles_;
    RunPtr run_;
    /// The run whose checkpoints the engine keeps.
    RunPtr trunk_;
    PlanPtr wanted_;
    /// Where `wanted_` parts from the run, once that has been worked out.
    std::optional<Step> difference_;
    /// The last pace that was measured, and the plan that it was of.
    std::optional<std::pair<double, PlanPtr>> pace_;
    bool dragging_ = false;
    bool lostOneInDrag_ = false;
    bool canSteer_ = false;
};

} // namespace lrlab
