#pragma once

#include "core/client/experiment.h"
#include "core/client/run_record.h"
#include "core/project/plan.h"
#include "core/protocol/run_memory.h"

#include <limits>

namespace lrlab {

/// Where an earlier run stopped.
struct Resumption {
    /// The file.
    std::string checkpoint;
    /// Of each step before it.
    Numbers loss;
    /// It was stopped inside the validation of its last step.
    bool owesValidation = false;
    /// If not null, its other series are taken over too.
    ResultPtr earlier;
};

class Run;
using RunPtr = std::shared_ptr<Run>;

/// A checkpoint that the engine keeps of a run, or the one that the run fetched when it stopped.
struct Branch {
    const Run* trunk = nullptr;
    Step step = 0;
};

struct RunOptions {
    bool validate = true;
    bool fetchWeights = false;
    bool fetchCheckpoint = false;
    bool sampleGroups = false;
    /// It stops once this many steps are taken, inherited ones included.
    Step stopAt = never;
    std::optional<Resumption> resume;
    /// In the engine's memory, where they take the place of any other run's.
    bool keepCheckpoints = false;
    /// It goes on from there, with the trunk's record so far.
    std::optional<Branch> branch;
    /// For one of many, which takes one core whatever else is running.
    bool shareCores = false;
    Probes probes;
    /// What is known beforehand to set it apart from an unbroken run of its plan.
    std::string inexact;
    /// `stop` fetches its weights and its checkpoint, whatever else is asked.
    bool stopsToResume = false;
};

/// One training run of a plan.
/// If its engine is lost, it sends its plan again and passes over the steps that it has: a record only grows.
class Run final : public Experiment {
public:
    /// Throws an InputError unless the plan can be trained.
    Run(PlanPtr plan, SendRequest send, RunOptions options = {});

    void start() override;
    void receive(const Event& event) override;
    void setPaused(bool paused) override;
    /// One that has not started ends at once.
    void stop() override;
    /// Stops a run whose results nobody wants.
    void discard();
    void abandon() override;
    void fail(const std::string& reason) override;

    bool done() const override { return record_.done(); }
    bool paused() const override { return paused_ && !done(); }
    Progress progress() const override;
    const event::Failed* failure() const override { return failure_ ? &*failure_ : nullptr; }

    /// The engine gets no values from `step` on until this is raised, so it waits there.
    void holdAt(Step step);

    /// Asks an engine with the capability `snapshots` for the run's files as they are now. `keep` gets the
    /// record with those files in it, unless the run ends first. Does nothing while one is on its way.
    void snapshot(std::function<void(const RunRecord&)> keep);

    /// Starts runs in one request, which lets the engine spread them over its cores or stack them.
    static void startTogether(const std::vector<Run*>& runs);

    /// The first step from which training under `other` would give another record; `never` when none of
    /// those that the engine has values for does.
    Step firstDifferenceFrom(const Plan& other) const;
    /// True when `other` differs at most in the values of its curves.
    bool canFollow(const Plan& other) const;
    /// Follows `other`, whose values differ from step `from` on, if the engine proves not to be past that
    /// step. `plan` then changes, at once or when `steering` ends.
    void steer(PlanPtr other, Step from);
    bool steering() const { return steerTo_ && !done(); }
    /// The last of its kept checkpoints that lies at or before `step`.
    std::optional<Branch> branchBefore(Step step) const;

    bool started() const { return record_.started; }
    /// Throws an InputError when that is more than `limit` bytes.
    RunMemory memory(double limit = std::numeric_limits<double>::infinity()) const;
    RunId id() const { return setup_.run; }
    /// The steps that it did not take itself.
    Step inheritedSteps() const { return record_.inheritedSteps; }
    const Probes& probes() const { return setup_.probes; }
    const PlanPtr& plan() const { return record_.plan; }
    const RunRecord& record() const { return record_; }

private:
    void inherit(const Branch& branch);
    void inherit(Resumption resume);
    /// Starts again on another engine. The record stays, and goes on once that engine has caught up.
    void move();
    void settleSteering();
    void sendTables();
    void addMetrics(event::Metrics metrics);
    void addValidation(const event::Validation& validation);
    void addStatistics(const event::Statistics& statistics);
    void takeSnapshot(Step step);
    void stopIfDue();
    void cancel(bool sendFiles);
    void end(const event::Ended& ended);
    void end(const event::Failed& failed);
    /// After a move, takes the steps that the record has already out of `metrics`.
    void catchUp(event::Metrics& metrics);

    SendRequest send_;
    RunSetup setup_;
    std::string startEdition_;
    RunRecord record_;
    std::optional<event::Failed> failure_;
    /// The checkpoint to go on from, until the run ends.
    std::string upload_;
    /// Files that are still arriving.
    std::string weights_;
    std::string average_;
    std::string checkpoint_;
    std::function<void(const RunRecord&)> keepSnapshot_;
    std::vector<Step> keptSteps_;
    PlanPtr steerTo_;
    Step steerFrom_ = 0;
    Step stopAt_;
    Step sent_ = 0;
    /// The steps that its engine has taken, which are fewer than the record's just after a move.
    Step reached_ = 0;
    /// The record's steps at the last move.
    Step movedAt_ = 0;
    Step hold_ = never;
    bool stopsToResume_;
    bool paused_ = false;
    bool cancelled_ = false;
};

/// The run's result as it grows, which keeps the run alive.
inline ResultPtr resultOf(const RunPtr& run) { return {run, &run->record()}; }

} // namespace lrlab
