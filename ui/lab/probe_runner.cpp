#include "ui/lab/probe_runner.h"

#include "core/project/run_cost.h"

namespace lrlab::ui {

ProbeRunner::ProbeRunner(Lab& lab, ProbeKind kind, QObject* parent)
    : QObject(parent), lab_(lab), kind_(kind) {
    connect(&lab, &Lab::updated, this, &ProbeRunner::update);
}

void ProbeRunner::follow(PlanPtr plan, bool dragging) {
    wanted_ = plan && canProbe(*plan, kind_) ? std::move(plan) : nullptr;
    dragging_ = dragging;
    if (run_ && run_->record().isComplete()) {
        last_ = run_;
    }
    const bool going = run_ && !run_->done();
    // In a drag, a boundary that is under way may finish, so that whole ones keep coming.
    const bool mayFinish = going && wanted_ && dragging && kind_ == ProbeKind::Boundary;
    if (run_ && !mayFinish && (!isWanted(run_->plan()) || run_->record().status == RunStatus::Stopped)) {
        lab_.probes().drop(kind_);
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

void ProbeRunner::insist() {
    if (wanted_) {
        last_ = run_ && run_->record().isComplete() ? run_ : last_;
        waiting_ = false;
        run_ = lab_.probes().start(kind_, wanted_);
        emit changed();
    }
}

void ProbeRunner::update() {
    const bool going = run_ && !run_->done();
    if (waiting_ && (!dragging_ || (kind_ == ProbeKind::Boundary && !going))) {
        insist();
    } else if (const std::pair now(run_ ? run_->record().steps() : 0, going);
               std::exchange(told_, now) != now) {
        emit changed();
    }
}

const Run* ProbeRunner::shown() const {
    if (!wanted_) {
        return nullptr;
    }
    const bool hasEnough =
        run_ && (kind_ == ProbeKind::Slice ? run_->record().slice.has_value()
                                           : run_->record().isComplete() || run_->record().seconds > 0.4);
    return hasEnough || !last_ ? run_.get() : last_.get();
}

} // namespace lrlab::ui
