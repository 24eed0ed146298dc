#pragma once

#include "core/experiments/experiment.h"
#include "core/project/plan.h"

namespace lrlab {

/// What a run has reported so far.
struct RunRecord {
    /// A step each. A diverged run's last one is not finite.
    Numbers loss;
    std::map<std::string, Numbers> extras;
    std::vector<event::Validation> validations;
    double seconds = 0;
    /// Empty while it runs and after a failure.
    std::optional<RunStatus> status;
    std::map<std::string, double> finalExtras;
    /// A safetensors file, if it was asked for.
    std::string weights;

    Step steps() const { return std::ssize(loss); }
};

struct RunOptions {
    bool validate = true;
    bool fetchWeights = false;
};

/// One training run of a plan.
class Run final : public Experiment {
public:
    /// Throws an InputError unless the plan can be trained.
    Run(PlanPtr plan, SendRequest send, RunOptions options = {});

    void start() override;
    void receive(const Event& event) override;
    void setPaused(bool paused) override;
    void stop() override;

    bool done() const override { return record_.status || failure_; }
    bool paused() const override { return paused_ && !done(); }
    Progress progress() const override;
    const event::Failed* failure() const override { return failure_ ? &*failure_ : nullptr; }

    /// The engine gets no values from `step` on until this is raised, so it waits there.
    void holdAt(Step step);

    const PlanPtr& plan() const { return plan_; }
    const RunRecord& record() const { return record_; }

private:
    void sendTables();
    void addMetrics(const event::Metrics& metrics);
    void end(const event::Ended& ended);

    PlanPtr plan_;
    SendRequest send_;
    RunSetup setup_;
    RunRecord record_;
    std::optional<event::Failed> failure_;
    Step sent_ = 0;
    Step hold_ = never;
    bool started_ = false;
    bool paused_ = false;
};

} // namespace lrlab
