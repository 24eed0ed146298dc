#include "core/client/run_queue.h"

#include <utility>

namespace lrlab {

void RunQueue::add(Job job) { waiting_.push_back(std::move(job)); }

void RunQueue::add(const RunPtr& run, std::function<void(const Run&)> onEnd) {
    add({.make = [run] { return run->done() ? nullptr : run; },
         .steps = run->progress().total - run->inheritedSteps(),
         .onNews =
             [onEnd = std::move(onEnd)](const Run& own) {
                 if (own.done() && onEnd) {
                     onEnd(own);
                 }
             },
         .onDropped = [run] { run->stop(); }});
}

void RunQueue::start() {
    if (going_.empty()) {
        stepsBehind_ = stepsTimed_ = 0;
        seconds_ = 0;
        paused_ = false;
        failure_.reset();
    }
    started_ = true;
    stopped_ = false;
    startWaitingJobs();
}

bool RunQueue::fitsBesideOthers(const Run& run) const {
    const auto bytesOf = [stacks = engine_.can("stacks")](const RunMemory& needs) {
        return needs.own + (stacks ? needs.inStack : 0);
    };
    double bytes = run.memory().data + bytesOf(run.memory());
    for (const Going& other : going_) {
        bytes += bytesOf(other.run->memory());
    }
    // Half is left for the machine's other work.
    return going_.empty() || bytes < memory() / 2;
}

void RunQueue::startWaitingJobs() {
    if (!started_ || paused_ || (engine_.can("stacks") && !going_.empty())) {
        return;
    }
    std::vector<Run*> fresh;
    while (!waiting_.empty() && std::ssize(going_) < engine_.runsAtOnce) {
        made_ = made_ && !made_->done() ? made_ : waiting_.front().make();
        if (made_ && !fitsBesideOthers(*made_)) {
            break;
        }
        if (made_) {
            fresh.push_back(made_.get());
            going_.push_back({std::exchange(made_, nullptr), std::move(waiting_.front())});
        } else {
            stepsBehind_ += waiting_.front().steps;
        }
        waiting_.pop_front();
    }
    Run::startTogether(fresh);
}

void RunQueue::receive(const Event& event) {
    if (const auto* hello = std::get_if<event::Hello>(&event)) {
        engine_ = *hello;
        // Jobs that were added to an idle queue wait for `start`, which begins its count afresh.
        if (going_.empty()) {
            return;
        }
    }
    const RunId about = runOf(event);
    if (const auto* failed = std::get_if<event::Failed>(&event); failed && about == 0 && !done()) {
        failure_ = *failed;
        stop();
    }
    update([&](Run& run) {
        run.receive(event);
        return about == 0 || about == run.id();
    });
    startWaitingJobs();
}

void RunQueue::update(const std::function<bool(Run&)>& change) {
    // A copy, since what a job does with its news may change the list.
    for (const Going& one : std::vector(going_)) {
        if (!change(*one.run)) {
            continue;
        }
        if (one.run->done()) {
            std::erase_if(going_, [&](const Going& other) { return other.run == one.run; });
            stepsBehind_ += one.job.steps;
            stepsTimed_ += one.run->record().steps() - one.run->inheritedSteps();
            seconds_ += one.run->record().seconds;
        }
        if (one.run->failure() && !failure_) {
            failure_ = *one.run->failure();
            stop();
        }
        if (one.job.onNews) {
            one.job.onNews(*one.run);
        }
    }
}

void RunQueue::setPaused(bool paused) {
    paused_ = paused;
    for (const Going& one : going_) {
        one.run->setPaused(paused);
    }
    startWaitingJobs();
}

void RunQueue::dropWaitingJobs() {
    stopped_ = true;
    made_.reset();
    for (const Job& job : std::exchange(waiting_, {})) {
        if (job.onDropped) {
            job.onDropped();
        }
    }
}

void RunQueue::stop() {
    dropWaitingJobs();
    for (const Going& one : going_) {
        one.run->stop();
    }
}

void RunQueue::abandon() {
    dropWaitingJobs();
    update([](Run& run) {
        run.abandon();
        return true;
    });
}

void RunQueue::fail(const std::string& reason) {
    if (!done()) {
        failure_ = event::Failed{.message = reason};
        dropWaitingJobs();
        update([&](Run& run) {
            run.fail(reason);
            return true;
        });
    }
}

Progress RunQueue::progress() const {
    Progress progress{stepsBehind_, stepsBehind_, {}, {}};
    Step timed = stepsTimed_;
    double seconds = seconds_;
    double ofGoing = 0;
    for (const Going& one : going_) {
        // A job's steps may be fewer than its run's, as a sweep's are.
        const Progress own = one.run->progress();
        if (one.job.steps == own.total - one.run->inheritedSteps()) {
            ofGoing = std::max(ofGoing, own.secondsLeft.value_or(0));
        }
        const Step taken = one.run->record().steps() - one.run->inheritedSteps();
        progress.done += std::min(taken, one.job.steps);
        progress.total += one.job.steps;
        timed += taken;
        seconds += one.run->record().seconds;
    }
    for (const Job& job : waiting_) {
        progress.total += job.steps;
    }
    if (timed > 0) {
        // Each run of a stack reports the time of the whole stack, so this holds for those too.
        const auto atOnce = static_cast<double>(std::max<std::size_t>(1, going_.size()));
        progress.secondsLeft = seconds / static_cast<double>(timed) *
                               static_cast<double>(progress.total - progress.done) / atOnce;
    }
    // Their own count knows of the validations still to come.
    if (ofGoing > progress.secondsLeft.value_or(0)) {
        progress.secondsLeft = ofGoing;
    }
    return progress;
}

Progress QueuedExperiment::progressTowards(Step steps) const {
    Progress progress = queue_.progress();
    if (!done() && !stopped() && steps > progress.total) {
        if (progress.secondsLeft && progress.total > progress.done) {
            *progress.secondsLeft *= static_cast<double>(steps - progress.done) /
                                     static_cast<double>(progress.total - progress.done);
        }
        progress.total = steps;
    }
    return progress;
}

RunPtr runToCheckpoint(PlanPtr plan, Step step, SendRequest send, const std::optional<Branch>& shortcut,
                       RunOptions options) {
    options.fetchWeights = false;
    options.fetchCheckpoint = true;
    options.stopAt = step;
    options.branch = shortcut;
    return std::make_shared<Run>(std::move(plan), std::move(send), std::move(options));
}

} // namespace lrlab
