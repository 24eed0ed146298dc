#pragma once

#include "core/client/run_queue.h"
#include "core/experiments/range_test.h"
#include "core/project/same_design.h"

namespace lrlab {

/// Smith's range test (arXiv:1506.01186), checked. Sweeps over a few seeds say roughly where the best peak
/// lies, and the trials of a `TrialLadder` then find it. Rates are values of the swept variable, so groups
/// keep their ratios.
class RateFinder final : public QueuedExperiment {
public:
    using Stage = RangeTest::Stage;

    /// `shortcut` is a checkpoint of the design's run, at or before `options.from`. Throws an InputError when
    /// the options are wrong or there is nothing to train.
    RateFinder(PlanPtr design, SendRequest send, const SweepOptions& options = {},
               const std::optional<Branch>& shortcut = {});

    const PlanPtr& design() const { return design_; }
    const SweepOptions& options() const { return options_; }
    const Variable& variable() const { return variable_; }
    Stage stage() const { return stage_; }

    /// The curves so far: one for each seed that has begun, the design's own first.
    std::vector<Sweep> sweeps() const;
    /// One for each of the options' `overlayValues`.
    std::vector<Sweep> overlays() const;

    Progress progress() const override;
    /// What the evidence so far supports, at any stage.
    Suggestion suggestion() const;
    Step stepsUsed() const;
    RangeTest report() const;

private:
    void addSweeps();
    void addSweep(const PlanPtr& plan);
    void steerSweep(Run& run);
    /// Whether the sweeps held still groups that the trials train.
    bool sweptAlone() const;
    /// Empty when the sweeps give the trials no place to start.
    std::optional<TrialSearch> firstSearch() const;
    void beginTrials();
    void addTrials();
    PlanPtr planOf(const TrialSetup& setup) const;
    void followTrial(std::size_t index, const Run& run);
    RunPtr makeRun(PlanPtr plan, bool validate) const;
    Sweep sweepOf(const Run& run) const;
    Suggestion fromSweeps() const;

    PlanPtr design_;
    SendRequest send_;
    SweepOptions options_;
    std::string startEdition_ = startEditionOf(*design_);
    Variable variable_;
    Numbers values_;
    Step seeds_ = 1;
    /// Those of the seeds, then those of the overlays.
    std::vector<PlanPtr> sweepPlans_;
    std::vector<RunPtr> sweeps_;
    /// Where each sweep that has not been told to stop is held.
    std::map<RunId, Step> holds_;
    /// The run to `options.from`, if that is not 0.
    RunPtr trunk_;
    Step budget_ = 0;
    std::optional<TrialLadder> ladder_;
    /// In the order in which they were chosen.
    std::vector<RangeTest::Trial> trials_;
    /// What each has taken.
    std::vector<std::pair<Step, double>> trialCosts_;
    Stage stage_ = Stage::Trunk;
};

} // namespace lrlab
