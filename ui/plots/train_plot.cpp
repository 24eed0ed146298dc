#include "ui/plots/train_plot.h"

#include "ui/qt_text.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {

TrainPlot::TrainPlot(Document& document, const Lab& lab, QWidget* parent)
    : Plot(parent), document_(document), lab_(lab) {
    setObjectName("trainPlot");
    setAccessibleName(tr("Schedule and loss plot"));
    setMinimumSize(360, 300);
    addLayer("results", layer("main"));
    addLayer("schedule", layer("results"));
    addLayer("names", layer("schedule"));
    // In buffers of their own, so that a drag does not redraw the runs and a run does not redraw the design.
    for (const char* name : {"results", "schedule", "names"}) {
        layer(name)->setMode(QCPLayer::lmBuffered);
    }
    rate_ = std::make_unique<ScheduleLane>(document, lab, *this, Channel::Lr);
    second_ = std::make_unique<ScheduleLane>(document, lab, *this, Channel::Momentum);
    results_ = std::make_unique<ResultLanes>(lab, *this);
    plotLayout()->setRowStretchFactors({30, 17, 36, 22});
    auto* aligned = new QCPMarginGroup(this);
    for (QCPAxisRect* lane : axisRects()) {
        lane->setMarginGroup(QCP::msLeft | QCP::msRight, aligned);
        lane->setMinimumSize(50, 1);
        stepAxis(lane)->setTickLabels(lane == results_->accuracyLane());
    }
    stepAxis(results_->accuracyLane())->setLabel(tr("step"));
    addPainter("overlay", [this](QPainter& painter) { paintCursors(painter); });

    restyle = [this] { refresh(); };
    connect(&document, &Document::changed, this, &TrainPlot::refreshSchedule);
    connect(&lab, &Lab::runsChanged, this, &TrainPlot::refresh);
    connect(&lab, &Lab::updated, this, &TrainPlot::refreshResults);
    refresh();
}

void TrainPlot::setView(const View& view) {
    if (view.second != second_->channel()) {
        second_->setChannel(view.second);
    }
    view_ = view;
    refresh();
}

Step TrainPlot::stepsInView() const {
    Step steps = document_.plan().timeline.steps;
    for (const RunEntry& entry : lab_.runs()) {
        steps = std::max(steps, entry.visible ? entry.run->record().steps() : 0);
    }
    return steps;
}

void TrainPlot::refresh() {
    refreshSchedule();
    refreshResults();
}

void TrainPlot::refreshSchedule() {
    const bool dragging = rate_->editor().dragging() || second_->editor().dragging();
    const auto ranges = [&] {
        return std::pair(valueAxis(rate_->lane())->range(), valueAxis(second_->lane())->range());
    };
    const auto before = ranges();
    rate_->refresh(view_.logRate);
    second_->refresh(false);
    if (dragging && ranges() == before) {
        for (const char* name : {"schedule", "names", "overlay"}) {
            layer(name)->replot();
        }
        return;
    }
    // Longer tick labels would move the lanes sideways under the pointer.
    for (QCPAxisRect* lane : axisRects()) {
        lane->setAutoMargins(dragging ? QCP::msNone : QCP::msAll);
        setStepScale(stepAxis(lane), stepsInView());
    }
    replot(rpQueuedReplot);
}

void TrainPlot::refreshResults() {
    results_->refresh(view_.logLoss, view_.smoothing);
    for (QCPAxisRect* lane : axisRects()) {
        setStepScale(stepAxis(lane), stepsInView());
    }
    if (isVisible()) {
        replot(rpQueuedReplot);
    }
}

void TrainPlot::resizeEvent(QResizeEvent* event) {
    Plot::resizeEvent(event);
    // The number of ticks depends on the room.
    refresh();
}

void TrainPlot::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = event->pos();
    layer("overlay")->replot();
}

void TrainPlot::leaveEvent(QEvent*) {
    pointer_.reset();
    layer("overlay")->replot();
}

void TrainPlot::paintCursors(QPainter& painter) const {
    const QRectF lanes = QRectF(rate_->lane()->rect()).united(results_->accuracyLane()->rect());
    const QCPAxis* steps = stepAxis(rate_->lane());
    if (!lab_.runs().empty() && !lab_.runs().front().run->done()) {
        const auto reached = static_cast<double>(lab_.runs().front().run->record().steps());
        drawVerticalLine(painter, lanes, steps->coordToPixel(reached),
                         QPen(withAlpha(colors().accent, 0.4), 1));
    }
    if (!pointer_ || !lanes.contains(*pointer_) || rate_->editor().engaged() || second_->editor().engaged()) {
        return;
    }
    const Step step =
        std::clamp<Step>(std::llround(steps->pixelToCoord(pointer_->x())), 0, stepsInView() - 1);
    const QCPAxisRect* lane = axisRectAt(*pointer_);
    QStringList lines{qt("step " + grouped(step))};
    if (lane == rate_->lane() || lane == second_->lane()) {
        lines << (lane == rate_->lane() ? rate_ : second_)->readout(step);
    } else if (lane) {
        lines << results_->readout(lane, step);
    }
    drawVerticalLine(painter, lanes, steps->coordToPixel(static_cast<double>(step)),
                     QPen(colors().muted, 1, Qt::DotLine));
    drawBubble(painter, rect(), *pointer_, lines.join('\n').trimmed());
}

} // namespace lrlab::ui
