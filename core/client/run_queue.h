#pragma once

#include "core/client/run.h"

#include <deque>

namespace lrlab {

/// Many runs, of which it keeps as many going as the engine's hello says it has room for. Jobs
/// may be added at any time, also by those that end. The first failure stops the rest.
class RunQueue final : public Experiment {
public:
    struct Job {
        /// Called when its turn comes, so that a long queue holds no plans. Null passes the turn.
        std::function<RunPtr()> make;
        /// For the progress.
        Step steps = 0;
        /// Called after each of its events; the last finds it done.
        std::function<void(Run&)> onNews;
        /// Called in place of the others when it is stopped before its turn.
        std::function<void()> onDropped;
    };

    void add(Job job);
    /// For a run that its caller shows while it waits.
    void add(const RunPtr& run, std::function<void(const Run&)> onEnd = {});

    /// Also starts jobs that were added after it was done or stopped.
    void start() override;
    void receive(const Event& event) override;
    void setPaused(bool paused) override;
    void stop() override;
    void abandon() override;
    void fail(const std::string& reason) override;

    bool done() const override { return going_.empty() && waiting_.empty(); }
    bool paused() const override { return paused_ && !done(); }
    /// Of the jobs since it was last started with none going.
    Progress progress() const override;
    const event::Failed* failure() const override { return failure_ ? &*failure_ : nullptr; }
    bool stopped() const { return stopped_; }
    /// The engine's, in bytes; infinite when it has not said.
    double memory() const {
        return engine_.memory > 0 ? engine_.memory : std::numeric_limits<double>::infinity();
    }

private:
    struct Going {
        RunPtr run;
        Job job;
    };

    void startWaitingJobs();
    void dropWaitingJobs();
    /// Offers each run that is going to `change`, and tells the jobs of those that it says it changed.
    void update(const std::function<bool(Run&)>& change);
    bool fitsBesideOthers(const Run& run) const;

    std::deque<Job> waiting_;
    /// The next job's run, when it had to wait for memory.
    RunPtr made_;
    std::vector<Going> going_;
    event::Hello engine_;
    std::optional<event::Failed> failure_;
    /// Of the jobs that have ended: the steps that they stood for, those that they took, and their time.
    Step stepsBehind_ = 0;
    Step stepsTimed_ = 0;
    double seconds_ = 0;
    bool started_ = false;
    bool paused_ = false;
    bool stopped_ = false;
};

/// An experiment that is a queue of runs and what it makes of them.
class QueuedExperiment : public Experiment {
public:
    void start() override { queue_.start(); }
    void receive(const Event& event) override { queue_.receive(event); }
    void setPaused(bool paused) override { queue_.setPaused(paused); }
    void stop() override { queue_.stop(); }
    void abandon() override { queue_.abandon(); }
    void fail(const std::string& reason) override { queue_.fail(reason); }

    bool done() const override { return queue_.done(); }
    bool paused() const override { return queue_.paused(); }
    Progress progress() const override { return queue_.progress(); }
    const event::Failed* failure() const override { return queue_.failure(); }
    bool stopped() const { return queue_.stopped(); }

protected:
    RunQueue& queue() { return queue_; }
    /// For one that adds jobs as it goes, and expects them to come to `steps` in all.
    Progress progressTowards(Step steps) const;

private:
    RunQueue queue_;
};

/// A run of the plan that ends after `step` steps with its checkpoint, for others to branch from.
/// `shortcut` is a checkpoint in the engine that lies on its way.
RunPtr runToCheckpoint(PlanPtr plan, Step step, SendRequest send, const std::optional<Branch>& shortcut,
                       RunOptions options = {});

} // namespace lrlab
