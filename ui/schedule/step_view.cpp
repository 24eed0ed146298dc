#include "ui/schedule/step_view.h"

#include "ui/base/qt_text.h"

namespace lrlab::ui {
namespace {

using Unit = Duration::Unit;

constexpr double fewestStepsShown = 4;

} // namespace

void StepView::setExtent(Step steps, const Timeline& design) {
    if (design.steps != design_.steps) {
        zoom_.reset();
    }
    steps_ = steps;
    design_ = design;
}

void StepView::setUnit(Unit unit) {
    unit_ = unit;
    emit changed();
}

Unit StepView::unit() const { return unit_ == Unit::Epochs && !design_.stepsPerEpoch ? Unit::Steps : unit_; }

double StepView::stepsInUnit() const {
    if (unit() == Unit::Percent) {
        return static_cast<double>(design_.steps) / 100;
    }
    return unit() == Unit::Epochs ? static_cast<double>(*design_.stepsPerEpoch) : 1;
}

void StepView::setTimed(bool timed) {
    timed_ = timed;
    emit changed();
}

void StepView::setSeconds(double seconds) {
    if (!zoomed() && seconds > 0) {
        // In steps of a quarter, so that a run's changing pace does not shake the plot.
        seconds_ = std::pow(1.25, std::ceil(std::log(seconds) / std::log(1.25)));
    }
}

TimeScale StepView::scale() const { return {.epoch = unit() == Unit::Epochs ? stepsInUnit() : 0}; }

TimeScale StepView::resultScale() const {
    return timed_ ? TimeScale{.second = static_cast<double>(steps_) / seconds_} : scale();
}

void StepView::applyToResults(QCPAxis* axis) const {
    if (timed_) {
        setStepScale(axis, range(), resultScale().second, " s");
    } else {
        apply(axis);
    }
}

QCPRange StepView::whole() const {
    return {-0.012 * static_cast<double>(steps_), 1.012 * static_cast<double>(steps_)};
}

QCPRange StepView::range() const { return zoom_.value_or(whole()); }

StepRange StepView::visibleSteps() const {
    return {static_cast<Step>(range().lower) - 1, static_cast<Step>(range().upper) + 1};
}

void StepView::apply(QCPAxis* axis) const {
    setStepScale(axis, range(), stepsInUnit(), unit() == Unit::Percent ? "%" : "");
}

QString StepView::axisTitle() const {
    if (unit() == Unit::Percent) {
        return tr("share of the run");
    }
    return unit() == Unit::Epochs ? tr("epoch") : tr("step");
}

QString StepView::placeText(Step step, Step lead) const {
    const Duration place =
        Duration::spanning(step + lead, unit() == Unit::Epochs ? Unit::Epochs : Unit::Percent, design_);
    return qt(cat("step ", grouped(step), " (", brief(place.amount(), 4),
                  place.unit() == Unit::Epochs ? " ep)" : " %)"));
}

void StepView::show(QCPRange range) {
    zoom_.reset();
    if (range.size() < 0.999 * whole().size()) {
        // Zoomed in, the margin beyond the ends shrinks with the view.
        const double margin = 0.012 * range.size();
        zoom_ = range.bounded(-margin, static_cast<double>(steps_) + margin);
    }
    emit changed();
}

void StepView::zoom(double factor, double about) {
    const QCPRange now = range();
    factor = std::max(factor, std::min(1.0, fewestStepsShown / now.size()));
    show((now - about) * factor + about);
}

void StepView::pan(double steps) { show(range() + steps); }

void StepView::reveal(Step step) {
    const auto place = static_cast<double>(step);
    if (const QCPRange now = range(); !now.contains(place)) {
        pan(place < now.lower ? place - now.lower - 0.1 * now.size() : place - now.upper + 0.1 * now.size());
    }
}

void StepView::reset() { show(whole()); }

} // namespace lrlab::ui
