#include "core/experiments/retrainer.h"

#include <algorithm>
#include <utility>

namespace lrlab {
namespace {

/// In seconds. A wait this long still feels like an answer to the hand.
constexpr double worthWaitingFor = 0.3;
/// A slower run gets this long to show how it begins, or a moving hand would see nothing of it.
constexpr double shortestTurn = 0.1;
/// Once a drag has lost a run, those that take less than this in all finish too. On a slow computer a quick
/// task would otherwise never give a whole curve.
constexpr double worthAWholeCurve = 1;
/// A run's first steps are slow, so its own pace counts only after this many seconds.
constexpr double paceSettles = 0.05;

bool costAlike(const Plan& a, const Plan& b) {
    return a.task == b.task &&
           std::ranges::equal(a.groups, b.groups, {}, &GroupPlan::stages, &GroupPlan::stages);
}

Step ownSteps(const Run& run) { return run.record().steps() - run.inheritedSteps(); }

} // namespace

Retrainer::Retrainer(SendRequest send, OptionsFor optionsFor, std::function<bool()> wantsFiles)
    : send_(std::move(send)), optionsFor_(std::move(optionsFor)), wantsFiles_(std::move(wantsFiles)) {}

void Retrainer::follow(PlanPtr plan, bool dragging) {
    trainableTask(*plan);
    wanted_ = std::move(plan);
    difference_.reset();
    dragging_ = dragging;
    lostOneInDrag_ = lostOneInDrag_ && dragging;
    update();
}

void Retrainer::update() {
    if (run_ && ownSteps(*run_) > 0 &&
        (run_->record().seconds >= paceSettles || run_->record().status == RunStatus::Finished)) {
        pace_.emplace(run_->record().seconds / static_cast<double>(ownSteps(*run_)), run_->plan());
    }
    if (!wanted_ || (run_ && (run_->steering() || tryToSteer() || mustWait()))) {
        return;
    }
    if (run_) {
        lostOneInDrag_ = dragging_ && (lostOneInDrag_ || !run_->done());
        wantsFiles_() ? run_->stop() : run_->discard();
    }
    const bool partingIsKnown = run_ && run_ == trunk_ && !run_->failure() && difference_.value_or(-1) >= 0;
    const std::optional<Branch> branch =
        partingIsKnown ? trunk_->branchBefore(*difference_) : branchFor(*wanted_);
    run_ = makeRun(std::exchange(wanted_, nullptr), branch);
    run_->start();
}

std::optional<Branch> Retrainer::branchFor(const Plan& plan, Step step) const {
    if (!trunk_ || trunk_->failure()) {
        return std::nullopt;
    }
    return trunk_->branchBefore(std::min(step, trunk_->firstDifferenceFrom(plan)));
}

bool Retrainer::tryToSteer() {
    const RunRecord& record = run_->record();
    if (run_->failure() || record.status == RunStatus::Stopped) {
        return false;
    }
    if (run_->plan() != wanted_) {
        if (!difference_) {
            difference_ = run_->canFollow(*wanted_) ? run_->firstDifferenceFrom(*wanted_) : -1;
        }
        if (*difference_ < record.steps() || (!canSteer_ && *difference_ != never)) {
            return false;
        }
        run_->steer(wanted_, *difference_);
        difference_.reset();
    }
    if (run_->plan() == wanted_) {
        wanted_.reset();
    }
    return true;
}

bool Retrainer::mustWait() const {
    if (run_->done() || run_->paused()) {
        return false;
    }
    // Starts that the engine has yet to answer would pile up.
    if (ownSteps(*run_) == 0) {
        return true;
    }
    const auto left = static_cast<double>(run_->plan()->timeline.steps - run_->record().steps());
    return dragging_ &&
           (run_->record().seconds < shortestTurn || secondsPerStep().value_or(0) * left <= worthWaitingFor ||
            (lostOneInDrag_ && expectedSeconds().value_or(0) <= worthAWholeCurve));
}

std::optional<double> Retrainer::secondsPerStep() const {
    return run_ && pace_ && costAlike(*pace_->second, *run_->plan()) ? std::optional(pace_->first)
                                                                     : std::nullopt;
}

std::optional<double> Retrainer::expectedSeconds() const {
    const std::optional<double> pace = secondsPerStep();
    if (!pace) {
        return std::nullopt;
    }
    return *pace * static_cast<double>(run_->plan()->timeline.steps - run_->inheritedSteps());
}

void Retrainer::setRun(RunPtr run) {
    run_ = std::move(run);
    difference_.reset();
    wanted_.reset();
}

RunPtr Retrainer::trainAfresh(PlanPtr plan) { return makeRun(std::move(plan), std::nullopt); }

RunPtr Retrainer::makeRun(PlanPtr plan, std::optional<Branch> branch) {
    RunOptions options = optionsFor_(*plan);
    options.keepCheckpoints = true;
    options.branch = branch;
    return trunk_ = std::make_shared<Run>(std::move(plan), send_, std::move(options));
}

void Retrainer::forgetEngine() {
    trunk_.reset();
    pace_.reset();
    canSteer_ = false;
}

} // namespace lrlab
