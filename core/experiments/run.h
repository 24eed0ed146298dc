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
    /// By group, when they were asked for.
    std::vector<std::vector<GroupSample>> groupSamples;
    double seconds = 0;
    /// Empty while it runs and after a failure.
    std::optional<RunStatus> status;
    std::map<std::string, double> finalExtras;
    /// Files, if they were asked for. Both are empty unless the run ended in good order.
    std::string weights;
    std::string checkpoint;

    Step steps() const { return std::ssize(loss); }
};

/// Where an earlier run stopped.
struct Resumption {
    /// The file.
    std::string checkpoint;
    /// Of each step before it.
    Numbers loss;
};

struct RunOptions {
    bool validate = true;
    bool fetchWeights = false;
    bool fetchCheckpoint = false;
    bool sampleGroups = false;
    /// It stops once this many steps are taken, inherited ones included.
    Step stopAt = never;
    std::optional<Resumption> resume;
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
    void addStatistics(const event::Statistics& statistics);
    void stopIfDue();
    void end(const event::Ended& ended);

    PlanPtr plan_;
    SendRequest send_;
    RunSetup setup_;
    RunRecord record_;
    std::optional<event::Failed> failure_;
    /// The checkpoint to go on from, until it is sent.
    std::string upload_;
    /// Files that are still arriving.
    std::string weights_;
    std::string checkpoint_;
    Step stopAt_;
    Step sent_ = 0;
    Step hold_ = never;
    bool started_ = false;
    bool paused_ = false;
};

} // namespace lrlab
