// The current run, which follows the design as it is edited.
#include "ui/lab/lab.h"

namespace lrlab::ui {

const RunEntry* Lab::current() const {
    return !runs_.empty() && runs_.front().current ? &runs_.front() : nullptr;
}

bool Lab::hasKeptRunOf(const Plan& design) const {
    return std::ranges::any_of(runs_, [&](const RunEntry& entry) {
        return !entry.current && entry.design->project == design.project;
    });
}

void Lab::retrain(const PlanPtr& plan, const PlanPtr& design, bool dragging) {
    const auto showsIt = [&](const RunEntry& entry) {
        return !entry.current && entry.run->plan()->project == plan->project &&
               entry.design->project == design->project &&
               (!entry.run->done() || entry.run->record().isComplete());
    };
    if (!dragging && std::ranges::any_of(runs_, showsIt)) {
        dropCurrent();
        if (RunEntry& kept = *std::ranges::find_if(runs_, showsIt); !std::exchange(kept.visible, true)) {
            hideUnlike(kept);
            emit runsChanged();
        }
        return;
    }
    prepare(*plan);
    // A run that Train began and that is still going becomes the current one, so that an edit can steer it.
    const bool adopts =
        !current() && !runs_.empty() && runs_.front().run == retrainer_.run() && !retrainer_.run()->done();
    if (!current() && !adopts) {
        retrainer_.setRun(nullptr);
    }
    stopDeadline_.stop();
    trialOf_ = plan == design ? nullptr : design;
    retrainer_.follow(plan, dragging);
    latest_ = nullptr;
    if (!current()) {
        if (!adopts) {
            runs_.insert(runs_.begin(), {{retrainer_.run(), design}, {}, ++runsStarted_});
        }
        runs_.front().expectedSeconds = adopts ? std::nullopt : retrainer_.expectedSeconds();
        overdue_.start();
        runs_.front().keepsRun = adopts;
        runs_.front().current = true;
        hideUnlike(runs_.front());
        setDesign(design);
        emit runsChanged();
    }
    if (!std::exchange(runs_.front().visible, true)) {
        emit runsChanged();
    }
    followRetrainer();
    announce();
}

void Lab::followRetrainer() {
    if (!current()) {
        return;
    }
    const RunPtr& run = retrainer_.run();
    if (current()->keepsRun && current()->run != run) {
        runs_.front().current = false;
        runs_.insert(runs_.begin(), {{run, trialOf_ ? trialOf_ : run->plan()}, {}, ++runsStarted_});
        runs_.front().current = true;
        hideUnlike(runs_.front());
        setDesign(design_);
    }
    RunEntry& entry = runs_.front();
    const bool replaced = entry.run != run;
    if (replaced && (entry.run->record().isComplete() || !entry.ghost)) {
        entry.ghost = static_cast<const ShownRun&>(entry);
    }
    const ShownRun before = entry;
    entry.run = run;
    entry.design = trialOf_ ? trialOf_ : run->plan();
    if (replaced) {
        entry.expectedSeconds = retrainer_.expectedSeconds();
        overdue_.start();
        if (!comparable(before.run->plan()->project, run->plan()->project)) {
            entry.ghost.reset();
            hideUnlike(entry);
            emit runsChanged();
        }
    }
    if (entry.ghost && (run->record().isComplete() ||
                        (run->record().steps() > entry.ghost->run->record().steps() && !entry.isBrief()))) {
        entry.ghost.reset();
    }
    if (run->failure() || run->record().status == RunStatus::Stopped) {
        entry.expectedSeconds.reset();
    }
}

void Lab::dropCurrent() {
    if (current() && current()->keepsRun) {
        keepCurrent();
    } else if (current()) {
        removeRun(current()->number);
    }
}

void Lab::keepCurrent() {
    if (current()) {
        RunEntry& entry = runs_.front();
        entry.current = false;
        entry.ghost.reset();
        entry.expectedSeconds.reset();
        retrainer_.setRun(nullptr);
        setDesign(design_);
        emit runsChanged();
        emit updated();
    }
}

} // namespace lrlab::ui
