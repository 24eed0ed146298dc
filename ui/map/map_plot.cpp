#include "ui/map/map_plot.h"

#include "ui/base/qt_text.h"
#include "ui/lab/whose_rate.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

/// Labels as many of the cells as have `room` pixels each.
void showCells(QCPAxis* axis, const MapAxis* cells, int length, int room) {
    const Step count = cells ? std::ssize(cells->values) : 0;
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (Step i = 0; i < count; i += count * room / std::max(room, length) + 1) {
        ticker->addTick(static_cast<double>(i), qt(brief(cells->values[i], 5)));
    }
    axis->setTicker(ticker);
    axis->setRange(-0.5, static_cast<double>(std::max<Step>(count, 1)) - 0.5);
    axis->grid()->setVisible(false);
}

QString axisLabel(const LossMap& map, const MapAxis& axis) {
    // A group's own rate has its name in the label.
    return qt(axis.variable.label) + (axis.variable.name == "lr" ? whoseRate(*map.design(), "lr") : "");
}

} // namespace

MapPlot::MapPlot(const Lab& lab, QWidget* parent) : Plot(parent), lab_(lab), lane_(addLane({})) {
    setObjectName("mapPlot");
    setAccessibleName(tr("Map"));
    setAccessibleDescription(tr("The arrow keys go through the cells, Shift spans a box, and Enter takes the "
                                "cell or refines the box."));
    setFocusPolicy(Qt::StrongFocus);
    addPainter("main", [this](QPainter& painter) { paintMap(painter); });
    addPainter("overlay", [this](QPainter& painter) { paintPointer(painter); });
    restyle = [this] { replot(rpQueuedReplot); };
}

void MapPlot::refresh(bool byAccuracy, const Numbers& designValues) {
    byAccuracy_ = byAccuracy;
    lane_->setMinimumMargins(QMargins(68, 18, 82, 4) * typeScale());
    designValues_ = designValues;
    const LossMap* map = lab_.searches().map();
    showCells(stepAxis(lane_), map ? &map->axes().front() : nullptr, width() - 170, qRound(52 * typeScale()));
    const MapAxis* up = map && map->axes().size() > 1 ? &map->axes().back() : nullptr;
    showCells(valueAxis(lane_), up, height() - 60, qRound(17 * typeScale()));
    if (!up) {
        // The one row is a strip under its profile.
        valueAxis(lane_)->setRangeUpper(4.5);
    }
    stepAxis(lane_)->setLabel(map ? axisLabel(*map, map->axes().front()) : QString());
    lane_->setObjectName(up ? axisLabel(*map, *up) : QString());
    if (!map || std::max(pointed_.value_or(0), anchor_.value_or(0)) >= map->cells().size()) {
        pointed_ = anchor_ = std::nullopt;
    }
    replot(rpQueuedReplot);
}

QPoint MapPlot::middleOf(std::size_t cell) const {
    return painterOf(*lab_.searches().map()).rectOf(cell).center().toPoint();
}

std::size_t MapPlot::cellAt(QPoint position) const {
    const auto place = [](const QCPAxis* axis, int pixel, std::size_t count) {
        return static_cast<std::size_t>(
            std::clamp<Step>(std::llround(axis->pixelToCoord(pixel)), 0, static_cast<Step>(count) - 1));
    };
    const LossMap& map = *lab_.searches().map();
    const std::size_t rows = painterOf(map).rowCount();
    return place(stepAxis(lane_), position.x(), map.axes().front().values.size()) * rows +
           place(valueAxis(lane_), position.y(), rows);
}

void MapPlot::point(std::optional<std::size_t> cell) {
    pointed_ = cell;
    layer("overlay")->replot();
}

void MapPlot::mousePressEvent(QMouseEvent* event) {
    if (lab_.searches().map() && event->button() == Qt::LeftButton && lane_->rect().contains(event->pos())) {
        anchor_ = pointed_ = cellAt(event->pos());
    }
}

void MapPlot::mouseMoveEvent(QMouseEvent* event) {
    const bool onMap = lab_.searches().map() && (anchor_ || lane_->rect().contains(event->pos()));
    setCursor(onMap ? Qt::PointingHandCursor : Qt::ArrowCursor);
    point(onMap ? std::optional(cellAt(event->pos())) : std::nullopt);
}

void MapPlot::mouseReleaseEvent(QMouseEvent* event) {
    if (const auto anchor = std::exchange(anchor_, {}); anchor && lab_.searches().map()) {
        const std::size_t cell = cellAt(event->pos());
        cell == *anchor ? emit picked(cell) : emit boxed(*anchor, cell);
        point(cell == *anchor ? anchor : std::nullopt);
    }
}

void MapPlot::keyPressEvent(QKeyEvent* event) {
    const std::map<int, QPoint> moves{
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
    const LossMap* map = lab_.searches().map();
    if (const auto move = moves.find(event->key()); map && move != moves.end()) {
        const std::size_t from = pointed_.value_or(map->best(byAccuracy_).value_or(0));
        anchor_ = event->modifiers().testFlag(Qt::ShiftModifier) ? std::optional(anchor_.value_or(from))
                                                                 : std::nullopt;
        const QSize size = painterOf(*map).rectOf(from).size().toSize();
        point(pointed_ ? cellAt(middleOf(from) +
                                QPoint(move->second.x() * size.width(), move->second.y() * size.height()))
                       : from);
    } else if (pointed_ && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        const std::size_t anchor = std::exchange(anchor_, {}).value_or(*pointed_);
        anchor == *pointed_ ? emit picked(anchor) : emit boxed(anchor, *pointed_);
    } else if (event->key() == Qt::Key_Escape) {
        anchor_.reset();
        point({});
    } else {
        Plot::keyPressEvent(event);
    }
}

void MapPlot::leaveEvent(QEvent*) { point({}); }

void MapPlot::resizeEvent(QResizeEvent* event) {
    Plot::resizeEvent(event);
    refresh(byAccuracy_, Numbers(designValues_));
}

void MapPlot::paintMap(QPainter& painter) const {
    if (!lab_.searches().map()) {
        drawHint(
            painter, rect(),
            tr("Choose one or two settings and press Run map.\nEach cell is a whole run of your design."));
        return;
    }
    const MapPainter map = painterOf(*lab_.searches().map());
    map.paintCells(painter);
    map.paintGuides(painter);
    map.paintLegend(painter);
}

void MapPlot::paintPointer(QPainter& painter) const {
    if (!lab_.searches().map()) {
        return;
    }
    const MapPainter map = painterOf(*lab_.searches().map());
    const std::vector<MapAxis>& axes = lab_.searches().map()->axes();
    if (designValues_.size() == axes.size()) {
        const QPointF spot(
            stepAxis(lane_)->coordToPixel(axes[0].placeOf(designValues_[0])),
            valueAxis(lane_)->coordToPixel(axes.size() > 1 ? axes[1].placeOf(designValues_[1]) : 0));
        // A ring around a cell's figure, and not a dot on it.
        const QSizeF cell = map.rectOf(0).size();
        QRectF ring(0, 0, std::min(48.0, cell.width() - 4), std::min(21.0, cell.height() - 4));
        ring.moveCenter(spot - QPointF(0.5, 0.5));
        painter.setBrush(Qt::NoBrush);
        for (const QPen& pen : {QPen(colors().surface, 4), QPen(colors().accent, 2)}) {
            painter.setPen(QRectF(lane_->rect()).contains(spot) ? pen : Qt::NoPen);
            painter.drawRoundedRect(ring, ring.height() / 2, ring.height() / 2);
        }
    }
    if (!pointed_) {
        return;
    }
    const bool spans = anchor_ && anchor_ != pointed_;
    const QRectF box = map.rectOf(*pointed_).united(map.rectOf(anchor_.value_or(*pointed_)));
    painter.setPen(QPen(colors().text, 2));
    painter.setBrush(spans ? withAlpha(colors().surface, 0.25) : QBrush());
    painter.drawRect(box.adjusted(-0.5, -0.5, -0.5, -0.5));
    if (spans) {
        drawBubble(painter, rect(), box.topRight(), tr("Map this part finely"));
    } else {
        map.paintDetails(painter, *pointed_, rect());
    }
}

} // namespace lrlab::ui
