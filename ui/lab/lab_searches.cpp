// The range test, the maps and the surveys.
#include "ui/lab/lab.h"

namespace lrlab::ui {

void Lab::findRate(const PlanPtr& plan, const SweepOptions& options) {
    prepare(*plan);
    auto finder =
        std::make_unique<RateFinder>(plan, sender(), options, retrainer_.branchFor(*plan, options.from));
    if (finder_) {
        finder_->stop();
    }
    finder_ = std::move(finder);
    latest_ = finder_.get();
    followFinder();
    begin(*finder_);
}

void Lab::adoptCurve(Sweep curve, std::string fileName) {
    if (finder_) {
        finder_->stop();
    }
    latest_ = nullptr;
    finder_.reset();
    const Suggestion suggestion = suggestPeak(curve);
    setFinding(Finding{.suggestion = suggestion, .curve = std::move(curve), .fileName = std::move(fileName)});
    emit updated();
}

void Lab::followFinder() {
    if (finder_) {
        setFinding(Finding{finder_->suggestion(), finder_->options().variable, finder_->design()});
    }
}

void Lab::setFinding(std::optional<Finding> finding) {
    const auto shading = [this] {
        const Suggestion found = finding_ ? finding_->suggestion : Suggestion();
        return std::tuple(found.low, found.high, finding_ ? finding_->design : nullptr);
    };
    const auto before = shading();
    finding_ = std::move(finding);
    if (shading() != before) {
        emit findingChanged();
    }
}

void Lab::startMap(const PlanPtr& plan, std::vector<GridAxis> axes, bool refines) {
    prepare(*plan);
    auto map = std::make_unique<GridSweep>(plan, std::move(axes), sender());
    if (!maps_.empty()) {
        maps_.back()->abandon();
    }
    if (!refines) {
        maps_.clear();
    }
    maps_.push_back(std::move(map));
    begin(*maps_.back());
}

void Lab::continueMap() {
    if (map() && map()->done()) {
        prepare(*map()->design());
        begin(*maps_.back());
    }
}

void Lab::stopMap() {
    if (map()) {
        maps_.back()->stop();
        announce();
    }
}

void Lab::leaveMap() {
    if (mapIsRefined()) {
        maps_.back()->stop();
        maps_.pop_back();
        latest_ = map();
        emit updated();
    }
}

RunPtr Lab::startSurvey(Survey survey, const PlanPtr& plan) {
    prepare(*plan);
    const auto run = std::make_shared<Run>(plan, sender(), surveyOptions(*plan, survey));
    dropSurvey(survey);
    stopDeadline_.stop();
    (surveys_[survey] = run)->start();
    announce();
    return run;
}

void Lab::dropSurvey(Survey survey) {
    if (const auto dropped = surveys_.extract(survey)) {
        Run& run = *dropped.mapped();
        run.discard();
        // Nothing hands it the engine's answer any more.
        run.receive(event::Ended{run.id(), RunStatus::Stopped});
        announce();
    }
}

bool Lab::isSurvey(const Experiment& experiment) const {
    return std::ranges::any_of(surveys_,
                               [&](const auto& survey) { return survey.second.get() == &experiment; });
}

} // namespace lrlab::ui
