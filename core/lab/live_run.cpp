#include "core/lab/live_run.h"

#include <utility>

namespace lrlab {

LiveRun::LiveRun(LabHost& host, RunList& runs, WorkList& work, EngineAccess& engines)
    : host_(host), runs_(runs), work_(work), engines_(engines),
      retrainer_(engines.sender(), cardedRunOptions,
                 [&runs] { return runs.current() && runs.current()->keepsRun; }) {
    runs.onRelease = [this](const RunEntry& entry) {
        if (entry.training == retrainer_.run()) {
            retrainer_.setRun(nullptr);
        }
    };
}

Work LiveRun::workOf(const RunPtr& run) const {
    return {run, WorkKind::Run, [this, run] {
                return runs_.current() && runs_.current()->training == run && runs_.current()->isBrief();
            }};
}

RunEntry LiveRun::currentEntryOf(const RunPtr& run) const {
    RunEntry entry{{resultOf(run), tryOutOf_ ? tryOutOf_ : run->plan()}};
    entry.training = run;
    entry.current = true;
    entry.expectedSeconds = retrainer_.expectedSeconds();
    return entry;
}

void LiveRun::train(const PlanPtr& plan, const std::string& title, const PlanPtr& design) {
    engines_.prepare(*plan);
    const int number = runs_.current() && !runs_.current()->keepsRun ? runs_.current()->number : 0;
    dropCurrent();
    for (const RunEntry& earlier : runs_) {
        if (earlier.training && !earlier.queued) {
            earlier.training->stop();
        }
    }
    const RunPtr run = retrainer_.trainAfresh(plan);
    // An example's or a try-out's run is not for edits to steer.
    retrainer_.setRun(title.empty() ? run : nullptr);
    runs_.setDesign(runs_.design() ? runs_.design() : plan);
    RunEntry entry{{resultOf(run), design ? design : plan}, {.title = title}};
    entry.number = number;
    entry.training = run;
    runs_.add(std::move(entry));
    work_.begin(workOf(run));
}

bool LiveRun::showKeptRun(const Plan& plan, const Plan& design) {
    const auto kept = std::ranges::find_if(runs_, [&](const RunEntry& entry) {
        return !entry.current && entry.isOf(design) &&
               sameDesign(entry.result->plan->project, plan.project) &&
               (!entry.result->done() || entry.result->isComplete());
    });
    if (kept == runs_.end()) {
        return false;
    }
    const int number = kept->number;
    dropCurrent();
    if (!runs_.entry(number)->visible) {
        runs_.show(number);
    }
    return true;
}

void LiveRun::rememberUnedited(const Plan& edited) {
    if (runs_.current() && !runs_.current()->isOf(edited) && runs_.current()->result->isComplete()) {
        runs_.change(runs_.current()->number).beforeEdit = ShownRun(*runs_.current());
    }
}

void LiveRun::retrain(const PlanPtr& plan, const PlanPtr& design, bool dragging) {
    if (!std::exchange(inDrag_, dragging)) {
        rememberUnedited(*design);
    }
    if (!dragging && showKeptRun(*plan, *design)) {
        return;
    }
    engines_.prepare(*plan);
    tryOutOf_ = plan == design ? nullptr : design;
    work_.setLatest(WorkKind::Run);
    // A run that Train began and that is still going becomes the current one, so that an edit can steer it.
    if (const RunPtr& going = retrainer_.run();
        !runs_.current() && going && !going->done() && runs_.front().training == going) {
        RunEntry& adopted = runs_.change(runs_.front().number);
        adopted.current = adopted.keepsRun = true;
        runs_.show(adopted.number);
    } else if (!runs_.current()) {
        retrainer_.setRun(nullptr);
    }
    retrainer_.follow(plan, dragging);
    if (!runs_.current()) {
        replaceCurrent(retrainer_.run());
    } else if (!runs_.current()->visible) {
        runs_.editCard(runs_.current()->number, [](RunCard& card) { card.visible = true; });
    }
    followRetrainer();
    host_.notify(LabChange::WorkBegun);
    host_.notify(LabChange::Progress);
}

void LiveRun::replaceCurrent(const RunPtr& run) {
    work_.add(workOf(run));
    if (!runs_.current() || runs_.current()->keepsRun) {
        if (runs_.current()) {
            runs_.change(runs_.current()->number).current = false;
        }
        runs_.add(currentEntryOf(run));
    } else {
        RunEntry& entry = runs_.change(runs_.current()->number);
        const ShownRun before = entry;
        work_.forget(*entry.training);
        if (before.result->isComplete() || !entry.ghost) {
            entry.ghost = before;
        }
        const RunEntry next = currentEntryOf(run);
        static_cast<ShownRun&>(entry) = next;
        entry.training = run;
        entry.startEdition = startEditionOf(*run->plan());
        entry.expectedSeconds = next.expectedSeconds;
        if (!comparable(*before.result, *entry.result)) {
            entry.ghost.reset();
            runs_.show(entry.number);
        }
    }
    host_.notify(LabChange::CurrentRun);
}

void LiveRun::followRetrainer() {
    if (!runs_.current()) {
        return;
    }
    if (runs_.current()->training != retrainer_.run()) {
        replaceCurrent(retrainer_.run());
    }
    RunEntry& entry = runs_.change(runs_.current()->number);
    const RunResult& result = *entry.result;
    // Steering changes a run's plan.
    entry.design = tryOutOf_ ? tryOutOf_ : result.plan;
    if (entry.ghost &&
        (result.isComplete() || (result.steps() > entry.ghost->result->steps() && !entry.isBrief()))) {
        entry.ghost.reset();
    }
    if (result.failure || result.status == RunStatus::Stopped) {
        entry.expectedSeconds.reset();
    }
}

void LiveRun::update() {
    retrainer_.update();
    followRetrainer();
}

void LiveRun::dropCurrent() {
    if (runs_.current() && !runs_.current()->keepsRun) {
        runs_.remove(runs_.current()->number);
    }
    runs_.keepCurrent();
}

void LiveRun::noteOverdue() {
    if (runs_.current() && !runs_.current()->result->done()) {
        runs_.change(runs_.current()->number).expectedSeconds.reset();
        host_.notify(LabChange::Progress);
    }
}

} // namespace lrlab
