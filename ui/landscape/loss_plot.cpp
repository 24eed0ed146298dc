#include "ui/landscape/loss_plot.h"

#include "core/analysis/smoothing.h"
#include "ui/base/qt_text.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

constexpr const char* playheadLayer = "playhead";

} // namespace

LossPlot::LossPlot(Playhead& playhead)
    : Plot(nullptr), playhead_(playhead), lane_(addLane(tr("loss"))), graphs_(*this, "main") {
    setObjectName("lossPlot");
    setAccessibleName(tr("Loss along each path"));
    setMinimumSize(160, 100);
    setCursor(Qt::SplitHCursor);
    stepAxis(lane_)->setLabel(tr("step"));
    addLayer(playheadLayer, layer("legend"));
    layer(playheadLayer)->setMode(QCPLayer::lmBuffered);
    addPainter(playheadLayer, [this](QPainter& painter) { paintPlayhead(painter); });
    restyle = [this] { refresh(); };
}

void LossPlot::setTracks(std::vector<Track> tracks) {
    tracks_ = inDrawingOrder(std::move(tracks));
    refresh();
}

void LossPlot::refreshPlayhead() { layer(playheadLayer)->replot(); }

void LossPlot::resizeEvent(QResizeEvent* event) {
    Plot::resizeEvent(event);
    refresh();
}

void LossPlot::refresh() {
    double lowest = qInf();
    double highest = -qInf();
    double first = 1;
    for (const Track& track : tracks_) {
        for (const double loss : finiteStart(track.path->loss)) {
            first = track.path->loss.front();
            lowest = std::min(lowest, loss);
            highest = std::max(highest, loss);
        }
        for (const double loss : finiteStart(track.path->averagedLoss)) {
            lowest = std::min(lowest, loss);
        }
    }
    setStepScale(stepAxis(lane_), playhead_.lastStep() + 1);
    // One that blows up leaves by the top, and one that reaches rounding error by the bottom.
    if (!std::isfinite(lowest)) {
        setValueScale(valueAxis(lane_), true, 0.1, 10);
    } else if (lowest >= 0 && first > 0) {
        const QCPRange range(std::max(lowest, 1e-17 * first), std::min(highest, 1e3 * first));
        const double room = std::max(1.3, std::pow(range.upper / range.lower, 0.04));
        setValueScale(valueAxis(lane_), true, range.lower / room, range.upper * room);
    } else {
        const double reach = 10 * std::max(std::abs(first), 1.0);
        const QCPRange range(std::max(lowest, first - 10 * reach), std::min(highest, first + reach));
        setValueScale(valueAxis(lane_), false, range.lower - 0.05 * range.size() - 1e-9,
                      range.upper + 0.05 * range.size() + 1e-9);
    }
    graphs_.begin();
    for (const Track& track : tracks_) {
        const auto lineOf = [&](const Numbers& losses) {
            Trace trace(playhead_.lastStep() + 1, 240);
            for (Step step = 0; step < std::min(std::ssize(losses), playhead_.lastStep() + 1); ++step) {
                trace.add(step, losses[step]);
            }
            return trace.polyline();
        };
        graphs_.draw(lane_, lineOf(track.path->loss), QPen(track.color(), track.leads ? 2 : 1.3));
        if (!track.path->averaged.empty()) {
            graphs_.draw(lane_, lineOf(track.path->averagedLoss), QPen(track.color(), 1, Qt::DashLine));
        }
    }
    graphs_.end();
    replot(rpQueuedReplot);
}

void LossPlot::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons().testFlag(Qt::LeftButton)) {
        playhead_.holdAt(std::llround(stepAxis(lane_)->pixelToCoord(event->position().x())));
    }
}

void LossPlot::paintPlayhead(QPainter& painter) const {
    const Step step = playhead_.step();
    QRectF ahead = lane_->rect();
    ahead.setLeft(stepAxis(lane_)->coordToPixel(static_cast<double>(step)));
    painter.fillRect(ahead, withAlpha(colors().surface, 0.7));
    drawVerticalLine(painter, ahead, ahead.left(), QPen(colors().text, lineScale()));
    for (const Track& track : tracks_) {
        const Numbers& loss = track.path->loss;
        const Step now = std::min(step, std::ssize(loss) - 1);
        if (const Numbers& averaged = track.path->averagedLoss;
            now >= 0 && now < std::ssize(averaged) && std::isfinite(averaged[now])) {
            paintRing(painter, pixelOf(lane_, static_cast<double>(now), averaged[now]), track.color(),
                      4.5 * typeScale());
        }
        if (now >= 0 && std::isfinite(loss[now])) {
            paintMarker(painter, pixelOf(lane_, static_cast<double>(now), loss[now]), track.style,
                        4.5 * typeScale());
        } else if (now >= 0) {
            painter.setPen(QPen(track.color(), 2 * lineScale()));
            drawCross(painter, pixelOf(lane_, static_cast<double>(now), qInf()), 4 * typeScale());
        }
    }
    drawTag(painter, lane_->outerRect(), lane_->outerRect().bottomRight() - QPointF(10, 2),
            Qt::AlignTop | Qt::AlignLeft,
            tr("%1 of %2").arg(qt(grouped(step)), qt(grouped(playhead_.lastStep()))), colors().text);
}

} // namespace lrlab::ui
