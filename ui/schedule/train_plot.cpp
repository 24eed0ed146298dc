#include "ui/schedule/train_plot.h"

#include "ui/base/qt_text.h"
#include "ui/schedule/ceiling_switch.h"
#include "ui/schedule/curve_menu.h"
#include "ui/schedule/run_legend.h"
#include "ui/schedule/run_menu.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

/// In a lower plot, the loss cannot spare room for other measures until it is asked to.
constexpr int roomyHeight = 560;
constexpr int legendIndent = 68;

} // namespace

bool rateSpansDecades(const Document& document) {
    const Spec& rate = document.plan().rate(document.selectedGroup()).spec;
    Numbers peaks;
    for (std::size_t group = 0; group < document.plan().groups.size(); ++group) {
        if (const double peak = document.plan().peakRate(group); peak > 0) {
            peaks.push_back(peak);
        }
    }
    const bool groupsLieFarApart = !peaks.empty() && std::ranges::max(peaks) > 30 * std::ranges::min(peaks);
    return groupsLieFarApart || (behaviour(rate).spansDecades && behaviour(rate).spansDecades(rate));
}

TrainPlot::TrainPlot(Document& document, Lab& lab, const Replay& replay, QWidget* parent)
    : Plot(parent), document_(document), lab_(lab), lanes_(*this), keys_(document, *this),
      cursors_(*this, document, lab, replay) {
    setObjectName("trainPlot");
    setAccessibleName(tr("Schedule and loss plot"));
    setAccessibleDescription(tr("Tab goes through the handles, the arrow keys move them, and Esc lets go."));
    setMinimumSize(360, 280);
    // In buffers of their own, so that a drag does not redraw the runs and a run does not redraw the design.
    for (const char* name : {"names", "schedule", ResultLanes::leadingLayer, ResultLanes::pastLayer}) {
        addLayer(name, layer("legend"));
        layer(name)->setMode(QCPLayer::lmBuffered);
    }
    // Under the handles.
    addPainter("overlay", [this](QPainter& painter) { cursors_.paintMark(painter); });
    rate_ = std::make_unique<ScheduleLane>(document, lab, *this, steps_, keys_, Channel::Lr);
    second_ = std::make_unique<ScheduleLane>(document, lab, *this, steps_, keys_, Channel::Momentum);
    results_ = std::make_unique<ResultLanes>(lab, replay, *this);
    for (ScheduleLane* lane : {rate_.get(), second_.get()}) {
        lane->editor().effect = [this] { return withResults_ ? qt(effectText(lab_.runs())) : QString(); };
    }
    addPainter("names", [this](QPainter& painter) {
        if (isFigure() && !rate_->hasRivals()) {
            RunLegend(lab_, legendIndent, width() - 18).paint(painter);
        }
    });
    addPainter("overlay", [this](QPainter& painter) { cursors_.paint(painter); });

    connect(this, &QCustomPlot::afterReplot, this, [this] { stale_.clear(); });
    restyle = [this] { refresh(); };
    connect(&document, &Document::changed, this, &TrainPlot::refreshSchedule);
    connect(&document, &Document::lockChanged, this, &TrainPlot::refreshSchedule);
    connect(&lanes_, &LaneStack::rearranged, this, [this] {
        // The lanes get their sizes, on which the number of ticks depends.
        fitSteps();
        refreshSchedule();
        updateLayout();
        refresh();
        replot(rpQueuedReplot);
    });
    connect(&lab, &Lab::runsChanged, this, &TrainPlot::refresh);
    connect(&lab.forecaster(), &Forecaster::changed, this, &TrainPlot::refreshResults);
    connect(&lab, &Lab::findingChanged, this, &TrainPlot::refreshSchedule);
    connect(&lab, &Lab::updated, this, [this] {
        const auto unfinished = std::ranges::count_if(
            lab_.runs(), [](const RunEntry& entry) { return !entry.current && !entry.result->done(); });
        if (std::exchange(unfinished_, unfinished) != unfinished) {
            refreshSchedule();
        }
        refreshResults();
    });
    connect(&steps_, &StepView::changed, this, &TrainPlot::refresh);
    connect(&replay, &Replay::changed, this, &TrainPlot::refreshResults);
    showResults(true);
}

void TrainPlot::showResults(bool results) {
    withResults_ = results;
    listLanes();
}

void TrainPlot::showFit(bool shown) {
    results_->forecasts().showFit(shown);
    refreshResults();
}

void TrainPlot::listLanes() {
    // A log says nothing of momentum, so beside one the optimizer's default is not worth a lane.
    const PlannedCurve* second = document_.plan().curve(document_.selectedGroup(), second_->channel());
    const bool isIdle =
        withResults_ && !(second && second->given) &&
        std::ranges::any_of(lab_.runs(), [](const RunEntry& entry) { return entry.log && entry.visible; });
    std::vector<LaneStack::Lane> lanes{
        {.id = "rate", .rect = rate_->lane(), .isUpper = true, .weight = 37},
        {.id = "second", .rect = second_->lane(), .isUpper = true, .weight = 20, .startsFolded = isIdle}};
    if (withResults_) {
        std::ranges::copy(results_->lanes(height() < roomyHeight * typeScale()), std::back_inserter(lanes));
    }
    // What a design was before an edit has no place in a report.
    if (const std::optional<Baseline> baseline = isFigure() ? baselineOf(lab_.runs()) : std::nullopt;
        baseline && baseline->number == 0) {
        std::erase_if(
            lanes, [this](const LaneStack::Lane& lane) { return lane.rect == results_->differenceLane(); });
    }
    lanes_.setLanes(std::move(lanes));
}

void TrainPlot::setFigure(bool figure) {
    Plot::setFigure(figure);
    const int legend =
        figure && !rate_->hasRivals() ? RunLegend(lab_, legendIndent, width() - 18).height() : 0;
    plotLayout()->setAutoMargins(QCP::msNone);
    plotLayout()->setMargins({0, legend, 0, 0});
    refresh();
}

void TrainPlot::setAwake(bool awake) {
    if (!std::exchange(awake_, awake) && awake) {
        refresh();
    }
}

void TrainPlot::setRivals(const std::vector<Rival>& rivals) {
    rate_->setRivals(rivals);
    second_->setRivals(rivals);
    refreshSchedule();
}

void TrainPlot::setNearest(std::optional<Approximation> nearest) {
    if (nearest || rate_->hasNearest()) {
        rate_->setNearest(std::move(nearest));
        refreshSchedule();
    }
}

void TrainPlot::followCeiling(const CeilingSwitch& ceiling) {
    connect(&ceiling, &CeilingSwitch::measured, this, [this, &ceiling] {
        rate_->setCeiling(ceiling.ceiling());
        refreshSchedule();
    });
}

void TrainPlot::setMark(std::optional<Step> step) {
    cursors_.setMark(step);
    redraw({"overlay"});
}

void TrainPlot::resetZoom() {
    rate_->scale().resetZoom();
    second_->scale().resetZoom();
    steps_.reset();
}

void TrainPlot::setView(const View& view) {
    if (view.second != second_->channel()) {
        second_->setChannel(view.second);
        lanes_.setFolded("second", false);
    }
    view_ = view;
    rate_->editor().setSnapping(view.snapping);
    second_->editor().setSnapping(view.snapping);
    refresh();
}

Step TrainPlot::stepsInView() const {
    Step steps = document_.plan().timeline.steps;
    for (const RunEntry& entry : lab_.runs()) {
        // The current run is soon as long as the design, whatever it is now.
        if (entry.visible && !entry.current && (withResults_ || entry.log)) {
            steps = std::max<Step>(steps, std::llround(steps_.scale().placeOf(entry, entry.result->steps())));
        }
    }
    return steps;
}

double TrainPlot::secondsInView() const {
    double seconds = 0;
    for (const RunEntry& entry : lab_.runs()) {
        if (const RunResult& result = *entry.settled().result; entry.visible) {
            seconds =
                std::max(seconds, result.clock.seconds() +
                                      (result.done() ? 0 : result.secondsLeft(result.length()).value_or(0)));
        }
    }
    return seconds;
}

TimeScale TrainPlot::scaleAt(QPointF position) const {
    return scheduleLaneAt(position) ? steps_.scale() : steps_.resultScale();
}

void TrainPlot::fitSteps() {
    steps_.setExtent(stepsInView(), document_.plan().timeline);
    steps_.setSeconds(secondsInView());
    const QList<QCPAxisRect*> lanes = axisRects();
    const QCPAxisRect* lastOfSchedule = (second_->lane()->visible() ? second_ : rate_)->lane();
    for (QCPAxisRect* lane : lanes) {
        const bool ofResults = lane != rate_->lane() && lane != second_->lane();
        ofResults ? steps_.applyToResults(stepAxis(lane)) : steps_.apply(stepAxis(lane));
        stepAxis(lane)->setTickLabels(lane == lanes.last() || (steps_.timed() && lane == lastOfSchedule));
        const QString title = ofResults && steps_.timed() ? tr("training time") : steps_.axisTitle();
        stepAxis(lane)->setLabel(lane == lanes.last() ? title : QString());
    }
}

void TrainPlot::refresh() {
    refreshSchedule();
    refreshResults();
}

void TrainPlot::refreshSchedule() {
    if (!awake_) {
        return;
    }
    const bool dragging = rate_->editor().dragging() || second_->editor().dragging();
    // Longer tick labels would move the lanes sideways under the pointer.
    const QMargins sides = axisRect(0)->margins();
    for (QCPAxisRect* lane : axisRects()) {
        lane->setAutoMargins(dragging ? QCP::msTop | QCP::msBottom : QCP::MarginSides(QCP::msAll));
        lane->setMargins({sides.left(), lane->margins().top(), sides.right(), lane->margins().bottom()});
    }
    const auto ranges = [&] {
        return std::pair(valueAxis(rate_->lane())->range(), valueAxis(second_->lane())->range());
    };
    const auto before = ranges();
    const QCPRange stepsBefore = sharedAxis()->range();
    fitSteps();
    // Under a drag the loss axis holds still for as long as the forecast is on it.
    const bool movesForecast =
        withResults_ && lab_.forecaster().predictor() && (!dragging || results_->forecasts().needsRoom());
    const std::string& group = document_.plan().groups[document_.selectedGroup()].name;
    if (steps_.range() != stepsBefore || movesForecast || group != results_->stepSizes().group()) {
        results_->stepSizes().setGroup(group);
        refreshResults();
    }
    rate_->refresh(view_.logRate);
    second_->refresh(false);
    if (dragging && ranges() == before) {
        redraw({"schedule", "names", "overlay"});
        return;
    }
    emit zoomChanged();
    replot(rpQueuedReplot);
}

void TrainPlot::refreshResults() {
    if (!awake_) {
        return;
    }
    listLanes();
    fitSteps();
    using Stale = ResultLanes::Stale;
    const Step pixels = std::max(100, qRound(axisRect(0)->width() * devicePixelRatioF()));
    const Stale stale =
        withResults_ ? results_->refresh(view_.results, {steps_.visibleSteps(), pixels, steps_.resultScale()})
                     : Stale::Nothing;
    if (stale == Stale::All) {
        replot(rpQueuedReplot);
    } else if (stale == Stale::Leader) {
        redraw({ResultLanes::leadingLayer});
    }
    redraw({"names", "overlay"});
}

void TrainPlot::redraw(std::initializer_list<const char*> layers) {
    stale_.insert(layers.begin(), layers.end());
    update();
}

void TrainPlot::paintEvent(QPaintEvent* event) {
    // A layer that is drawn asks for another paint, which this one makes needless.
    setAttribute(Qt::WA_UpdatesDisabled);
    for (const QString& name : std::exchange(stale_, {})) {
        layer(name)->replot();
    }
    setAttribute(Qt::WA_UpdatesDisabled, false);
    // Laying the buffers over each other is much of a frame, and three of them are empty outside their lanes.
    QRect ofSchedule;
    for (const QCPAxisRect* lane : {rate_->lane(), second_->lane()}) {
        ofSchedule |= lane->visible() ? lane->rect().adjusted(-1, -1, 1, 1) : QRect();
    }
    const QRect ofResults = rect().adjusted(0, ofSchedule.bottom(), 0, 0);
    const QMap<QString, QRect> partOf{{ResultLanes::pastLayer, ofResults},
                                      {ResultLanes::leadingLayer, ofResults},
                                      {"schedule", ofSchedule}};
    // A buffered layer has a buffer to itself, and a run of other layers shares one.
    QList<QRect> parts{rect()};
    for (int i = 1; i < layerCount(); ++i) {
        if (layer(i)->mode() == QCPLayer::lmBuffered || layer(i - 1)->mode() == QCPLayer::lmBuffered) {
            parts << partOf.value(layer(i)->name(), rect());
        }
    }
    QCPPainter painter(this);
    painter.fillRect(event->rect(), colors().surface);
    for (qsizetype i = 0; i < mPaintBuffers.size(); ++i) {
        painter.setClipRect(parts.value(i, rect()));
        mPaintBuffers[i]->draw(&painter);
    }
}

void TrainPlot::resizeEvent(QResizeEvent* event) {
    Plot::resizeEvent(event);
    lanes_.fit();
    // The number of ticks depends on the room.
    refresh();
}

ScheduleLane* TrainPlot::scheduleLaneAt(QPointF position) const {
    for (ScheduleLane* lane : {rate_.get(), second_.get()}) {
        if (lane->lane()->visible() && QRectF(lane->lane()->outerRect()).contains(position)) {
            return lane;
        }
    }
    return nullptr;
}

void TrainPlot::fillMenu(QMenu& menu, QPoint& position, bool byKey) {
    // A menu keeps the news of the pointer's leaving to itself.
    leaveEvent(nullptr);
    if (byKey) {
        const LaneHandles& lane = keys_.lane();
        position = lane.chosen() ? lane.positionOf(*lane.chosen()).toPoint() : lane.lane()->center();
    }
    if (ScheduleLane* lane = scheduleLaneAt(position)) {
        addCurveMenu(menu, *this, lane->handles(), position);
    }
    if (withResults_) {
        const QCPAxis* axis = sharedAxis();
        addRunMenu(menu, *this, lab_, document_.sharedPlan(),
                   {scaleAt(position), axis->pixelToCoord(position.x()),
                    axis->range().size() / axisRect(0)->width(),
                    valueAxis(results_->lossLane())->pixelToCoord(position.y()), !scheduleLaneAt(position)});
    }
    if (zoomed()) {
        menu.addAction(tr("Sho&w All"), this, &TrainPlot::resetZoom);
    }
}

void TrainPlot::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton || event->button() == Qt::MiddleButton) {
        ScheduleLane* lane = scheduleLaneAt(event->position());
        keys_.choose(lane ? lane->handles() : keys_.lane(), "");
        pan_.emplace(event->position(), lane);
    }
}

void TrainPlot::mouseMoveEvent(QMouseEvent* event) {
    cursors_.setPointer(event->pos());
    if (pan_ && zoomed() && event->buttons() != Qt::NoButton) {
        const QPointF moved = event->position() - std::exchange(pan_->first, event->position());
        if (pan_->second) {
            pan_->second->scale().pan(moved.y());
        }
        steps_.pan(-moved.x() * steps_.range().size() / axisRect(0)->width());
    } else {
        layer("overlay")->replot();
    }
}

void TrainPlot::mouseReleaseEvent(QMouseEvent* event) {
    pan_.reset();
    // The moves of a drag went to the curve's editor.
    cursors_.setPointer(event->pos());
    layer("overlay")->replot();
}

void TrainPlot::wheelEvent(QWheelEvent* event) {
    const QPointF notches = QPointF(event->angleDelta()) / 120;
    const double factor = std::pow(0.8, notches.y());
    ScheduleLane* lane = scheduleLaneAt(event->position());
    if (lane &&
        (event->modifiers().testFlag(Qt::ControlModifier) || event->position().x() < lane->lane()->left())) {
        lane->scale().zoom(factor, event->position().y());
        refreshSchedule();
    } else if (event->modifiers().testFlag(Qt::ShiftModifier) ||
               std::abs(notches.x()) > std::abs(notches.y())) {
        steps_.pan(-0.1 * (notches.x() + notches.y()) * steps_.range().size());
    } else {
        steps_.zoom(factor, sharedAxis()->pixelToCoord(event->position().x()));
    }
}

void TrainPlot::keyPressEvent(QKeyEvent* event) {
    const LaneHandles& lane = keys_.lane();
    const std::optional<Handle> chosen = lane.chosen();
    const auto zoom = [&](double factor) {
        if (event->modifiers().testFlag(Qt::ControlModifier)) {
            (&lane == &rate_->handles() ? rate_ : second_)
                ->scale()
                .zoom(factor, chosen ? lane.positionOf(*chosen).y() : lane.lane()->center().y());
            refreshSchedule();
        } else {
            steps_.zoom(factor, chosen ? static_cast<double>(chosen->step) : steps_.range().center());
        }
    };
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal: zoom(0.5); break;
    case Qt::Key_Minus: zoom(2); break;
    case Qt::Key_0:
    case Qt::Key_Home: resetZoom(); break;
    case Qt::Key_PageUp: steps_.pan(-steps_.range().size() / 2); break;
    case Qt::Key_PageDown: steps_.pan(steps_.range().size() / 2); break;
    default: Plot::keyPressEvent(event);
    }
}

void TrainPlot::leaveEvent(QEvent*) {
    cursors_.setPointer({});
    layer("overlay")->replot();
}

} // namespace lrlab::ui
