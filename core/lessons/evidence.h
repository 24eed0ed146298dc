#pragma once

#include "core/experiments/rate_finder.h"
#include "core/landscape/path.h"

namespace lrlab {

/// An engine, for a caller that may wait.
struct Conductor {
    SendRequest send;
    /// Takes the experiment to its end, and throws its failure.
    std::function<void(Experiment&)> conduct;
};

/// What can be found out about one design, as the window finds it. Each experiment is run when it is first
/// asked for.
class Evidence {
public:
    Evidence(PlanPtr plan, Conductor engine) : plan_(std::move(plan)), engine_(std::move(engine)) {}

    const Plan& plan() const { return *plan_; }
    StepAnatomy anatomy(Step step) const { return anatomiesOf(plan_)(step); }
    /// At each step, and on a surface also after the last.
    const Numbers& loss() { return isSurface(plan_->project.model) ? path().loss : run().loss(); }
    /// Only of a surface.
    const Path& path();
    const RunRecord& run();
    const std::vector<event::Sharpness>& sharpness();
    const RateFinder& rangeTest();

private:
    RunRecord train(const RunOptions& options) const;

    PlanPtr plan_;
    Conductor engine_;
    std::optional<Path> path_;
    std::optional<RunRecord> run_;
    std::optional<std::vector<event::Sharpness>> sharpness_;
    std::unique_ptr<RateFinder> finder_;
};

} // namespace lrlab
