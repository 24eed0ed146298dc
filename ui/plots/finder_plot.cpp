#include "ui/plots/finder_plot.h"

#include "ui/qt_text.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {

FinderPlot::FinderPlot(std::function<void(double)> pick, QWidget* parent)
    : Plot(parent), pick_(std::move(pick)), lane_(addLane(tr("loss"))), graphs_(*this, "main") {
    setObjectName("finderPlot");
    setAccessibleName(tr("Loss against learning rate"));
    stepAxis(lane_)->setLabel(tr("learning rate"));
    lane_->setMinimumMargins({68, 10, 24, 4});
    addPainter("grid", [this](QPainter& painter) { paintBand(painter); });
    addPainter("overlay", [this](QPainter& painter) { paintMarks(painter); });
    restyle = [this] { refresh(); };
}

void FinderPlot::setContent(Content content) {
    content_ = std::move(content);
    trend_ = sweepTrend(content_.sweep.losses);
    refresh();
}

void FinderPlot::refresh() {
    const Sweep& sweep = content_.sweep;
    setValueScale(stepAxis(lane_), true, content_.lowestRate,
                  std::max(content_.highestRate, sweep.rates.empty() ? 0 : sweep.rates.back()));
    // The view is of the fall; the blow-up after it leaves by the top.
    const double start = trend_.empty() ? 2.3 : trend_.front();
    const double lowest = trend_.empty() ? 0.5 : std::ranges::min(trend_);
    const double depth = std::max({start - lowest, 0.2 * std::abs(start), 1e-12});
    setValueScale(valueAxis(lane_), false,
                  std::max(start - 1.25 * depth, lowest < 0 ? -1e100 : -0.02 * depth), start + 0.45 * depth);
    graphs_.begin();
    graphs_.draw(lane_, {sweep.rates, sweep.losses}, QPen(blend(colors().surface, colors().accent, 0.3), 1));
    graphs_.draw(lane_, {{sweep.rates.begin(), sweep.rates.begin() + std::ssize(trend_)}, trend_},
                 QPen(colors().accent, 2, Qt::SolidLine, Qt::RoundCap));
    graphs_.end();
    replot(rpQueuedReplot);
}

QPointF FinderPlot::positionOf(double rate) const {
    const Numbers& rates = content_.sweep.rates;
    const auto index = static_cast<std::size_t>(std::ranges::lower_bound(rates, rate) - rates.begin());
    if (index == 0 || index >= trend_.size()) {
        return {stepAxis(lane_)->coordToPixel(rate), QRectF(lane_->rect()).center().y()};
    }
    const double share = std::log(rate / rates[index - 1]) / std::log(rates[index] / rates[index - 1]);
    return pixelOf(lane_, rate, std::lerp(trend_[index - 1], trend_[index], share));
}

std::optional<double> FinderPlot::rateAt(QPoint position) const {
    if (trend_.empty() || !lane_->rect().contains(position)) {
        return std::nullopt;
    }
    const std::optional<double> suggested = content_.suggestion ? content_.suggestion->peak : std::nullopt;
    if (suggested && std::abs(positionOf(*suggested).x() - position.x()) <= 5) {
        return suggested;
    }
    return roundToDigits(stepAxis(lane_)->pixelToCoord(position.x()), 2);
}

void FinderPlot::mousePressEvent(QMouseEvent* event) {
    if (const auto rate = rateAt(event->pos()); rate && event->button() == Qt::LeftButton) {
        pick_(*rate);
    }
}

void FinderPlot::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = event->pos();
    setCursor(rateAt(pointer_) ? Qt::PointingHandCursor : Qt::ArrowCursor);
    layer("overlay")->replot();
}

void FinderPlot::leaveEvent(QEvent*) {
    pointer_ = {-1, -1};
    layer("overlay")->replot();
}

void FinderPlot::resizeEvent(QResizeEvent* event) {
    Plot::resizeEvent(event);
    refresh();
}

void FinderPlot::paintBand(QPainter& painter) const {
    if (content_.suggestion && content_.suggestion->peak) {
        QRectF band = lane_->rect();
        band.setLeft(positionOf(content_.suggestion->low).x());
        band.setRight(positionOf(content_.suggestion->high).x());
        painter.fillRect(band.intersected(lane_->rect()), withAlpha(colors().good, 0.12));
    }
}

void FinderPlot::paintMarks(QPainter& painter) const {
    const QRectF bounds = lane_->rect();
    if (trend_.empty()) {
        drawHint(painter, bounds, content_.hint);
        return;
    }
    if (stepAxis(lane_)->range().contains(content_.designPeak)) {
        const double x = positionOf(content_.designPeak).x();
        drawVerticalLine(painter, bounds, x, QPen(colors().accent, 1, Qt::DashLine));
        drawTag(painter, bounds, {x + 3, bounds.top()}, Qt::AlignBottom | Qt::AlignRight,
                tr("your peak %1").arg(qt(brief(content_.designPeak))), colors().accent);
    }
    if (const auto suggested = content_.suggestion ? content_.suggestion->peak : std::nullopt) {
        const Suggestion& found = *content_.suggestion;
        const QPointF left = pixelOf(lane_, found.valleyStart, found.valleyLevel);
        const QPointF right = pixelOf(lane_, found.valleyEnd, found.valleyLevel);
        const QPointF spot = pixelOf(lane_, *suggested, found.valleyLevel);
        const QPointF serif(0, 5);
        painter.setPen(QPen(colors().good, 1.5));
        painter.drawLines(
            QList<QLineF>{{left, right}, {left - serif, left + serif}, {right - serif, right + serif}});
        painter.setPen(QPen(colors().surface, 2));
        painter.setBrush(colors().good);
        painter.drawEllipse(spot, 7, 7);
        drawTag(painter, bounds, left - QPointF(4, 0), Qt::AlignLeft, tr("valley"), colors().good);
        drawTag(painter, bounds, {spot.x(), bounds.bottom() - 3}, Qt::AlignTop,
                tr("suggested %1\nband: worth trying").arg(qt(brief(*suggested))), colors().good);
    }
    if (const auto rate = rateAt(pointer_)) {
        drawVerticalLine(painter, bounds, positionOf(*rate).x(), QPen(colors().muted, 1, Qt::DotLine));
        const QString text =
            *rate == content_.designPeak ? tr("The peak is %1") : tr("Click to set the peak to %1");
        drawBubble(painter, rect(), pointer_, text.arg(qt(brief(*rate))));
    }
}

} // namespace lrlab::ui
