#include "ui/lab/surveyor.h"

#include "core/project/run_cost.h"

namespace lrlab::ui {

Surveyor::Surveyor(Lab& lab, Survey survey, QObject* parent) : QObject(parent), lab_(lab), survey_(survey) {
    connect(&lab, &Lab::updated, this, &Surveyor::update);
}

void Surveyor::follow(PlanPtr plan, bool dragging) {
    wanted_ = plan && canSurvey(*plan, survey_) ? std::move(plan) : nullptr;
    dragging_ = dragging;
    if (run_ && run_->record().isComplete()) {
        last_ = run_;
    }
    const bool going = run_ && !run_->done();
    // In a drag, a boundary that is under way may finish, so that whole ones keep coming.
    const bool mayFinish = going && wanted_ && dragging && survey_ == Survey::Boundary;
    if (run_ && !mayFinish && (!isWanted(run_->plan()) || run_->record().status == RunStatus::Stopped)) {
        lab_.dropSurvey(survey_);
        run_.reset();
    }
    if (last_ && wanted_ && !comparable(last_->plan()->project, wanted_->project)) {
        last_.reset();
    }
    const bool known = (run_ && isWanted(run_->plan())) || (last_ && isWanted(last_->plan()));
    waiting_ = wanted_ && !known && isQuick(*wanted_);
    update();
    emit changed();
}

void Surveyor::insist() {
    if (wanted_) {
        last_ = run_ && run_->record().isComplete() ? run_ : last_;
        waiting_ = false;
        run_ = lab_.startSurvey(survey_, wanted_);
        emit changed();
    }
}

void Surveyor::update() {
    const bool going = run_ && !run_->done();
    if (waiting_ && (!dragging_ || (survey_ == Survey::Boundary && !going))) {
        insist();
    } else if (const std::pair now(run_ ? run_->record().steps() : 0, going);
               std::exchange(told_, now) != now) {
        emit changed();
    }
}

const Run* Surveyor::shown() const {
    if (!wanted_) {
        return nullptr;
    }
    const bool hasEnough =
        run_ && (survey_ == Survey::Slice ? run_->record().slice.has_value()
                                          : run_->record().isComplete() || run_->record().seconds > 0.4);
    return hasEnough || !last_ ? run_.get() : last_.get();
}

} // namespace lrlab::ui
