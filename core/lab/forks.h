#pragma once

#include "core/client/run_queue.h"
#include "core/experiments/retrainer.h"
#include "core/lab/engine_access.h"

namespace lrlab {

struct Fork {
    PlanPtr plan;
    std::string title;
};

/// Runs that are made from others and take turns in one queue: forks, repeats over seeds and continued runs.
/// Each call throws an InputError when a plan cannot be trained.
class Forks {
public:
    Forks(RunList& runs, WorkList& work, EngineAccess& engines, const Retrainer& retrainer)
        : runs_(runs), work_(work), engines_(engines), retrainer_(retrainer) {}

    /// Adds a run of each fork's plan, which goes on from that step of run `trunk`.
    void fork(int trunk, Step step, const std::vector<Fork>& forks);
    /// Adds a run of each plan from step 0, beside any in progress.
    void trainBeside(const std::vector<Fork>& runs);
    /// Trains the run's plan under further seeds, until it has `seeds` in all.
    void repeat(int number, Step seeds);

    /// Takes a stopped or failed run on to its end: from its checkpoint, or with none from step 0.
    void resume(int number);

    /// Of the runs since the queue was last idle.
    Progress progress() const { return queue_->progress(); }
    bool stopped() const { return queue_->stopped(); }
    /// For when the task may have changed under the same plan.
    void forgetPrefix() { prefix_.reset(); }

private:
    /// Also keeps the run, if it is the current one.
    PlanPtr prepareToTrainAgain(int number);
    void addForks(Step step, const std::vector<Fork>& forks, const Run* prefix, const std::string& inexact);
    void begin() { work_.begin({queue_, WorkKind::Forks}); }

    RunList& runs_;
    WorkList& work_;
    EngineAccess& engines_;
    const Retrainer& retrainer_;
    std::shared_ptr<RunQueue> queue_ = std::make_shared<RunQueue>();
    /// The run to the last fork's step, which the next fork there need not train again.
    RunPtr prefix_;
};

} // namespace lrlab
