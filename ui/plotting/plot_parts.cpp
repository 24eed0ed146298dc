#include "ui/plotting/plot_parts.h"

#include "core/base/files.h"
#include "core/base/input_error.h"
#include "ui/base/qt_text.h"
#include "ui/plotting/plot_image.h"
#include "ui/theme/theme.h"
#include "ui/widgets/file_dialogs.h"

#include <sstream>

namespace lrlab::ui {
namespace {

class HandPainter : public QCPLayerable {
public:
    HandPainter(QCustomPlot* plot, const QString& layer, std::function<void(QPainter&)> paint)
        : QCPLayerable(plot, layer), paint_(std::move(paint)) {}

protected:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override {
        painter->setRenderHint(QPainter::Antialiasing);
    }
    void draw(QCPPainter* painter) override { paint_(*painter); }

private:
    std::function<void(QPainter&)> paint_;
};

QRectF placedBox(const QRectF& bounds, QPointF anchor, Qt::Alignment side, const QString& text,
                 QSizeF padding) {
    QRectF box({}, QFontMetricsF(smallFont()).size(0, text) + 2 * padding);
    box.moveCenter(anchor);
    box.translate(box.width() / 2 * (int{side.testFlag(Qt::AlignRight)} - int{side.testFlag(Qt::AlignLeft)}),
                  box.height() / 2 *
                      (int{side.testFlag(Qt::AlignBottom)} - int{side.testFlag(Qt::AlignTop)}));
    box.moveLeft(std::max(bounds.left(), std::min(box.left(), bounds.right() - box.width())));
    box.moveTop(std::max(bounds.top(), std::min(box.top(), bounds.bottom() - box.height())));
    return box;
}

void drawBox(QPainter& painter, const QRectF& box, const QString& text, const QColor& color,
             const QColor& backing, Qt::Alignment lines = Qt::AlignHCenter) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(backing);
    painter.drawRoundedRect(box, 4, 4);
    painter.setPen(color);
    QRectF words({}, QFontMetricsF(painter.font()).size(0, text));
    words.moveCenter(box.center());
    painter.drawText(words, Qt::AlignVCenter | Qt::TextDontClip | lines, text);
}

} // namespace

Plot::Plot(QWidget* parent) : QCustomPlot(parent) {
    plotLayout()->clear();
    plotLayout()->setRowSpacing(0);
    setPlottingHint(QCP::phFastPolylines);
    setMouseTracking(true);
    applyColors();
}

QCPAxisRect* Plot::addLane(const QString& valueLabel) {
    auto* lane = new QCPAxisRect(this);
    plotLayout()->addElement(plotLayout()->rowCount(), 0, lane);
    lane->setMinimumMargins({68, 10, 18, 4});
    lane->setMinimumSize(50, 20);
    // Painted by hand, since QCustomPlot sets each title beside its own ticks and so out of line with the
    // rest.
    lane->setObjectName(valueLabel);
    addPainter("axes", [lane](QPainter& painter) {
        if (!lane->visible()) {
            return;
        }
        painter.setFont(smallFont());
        painter.setPen(colors().muted);
        painter.translate(lane->outerRect().left() + 14 * typeScale(), lane->center().y());
        painter.rotate(-90);
        const int room = lane->height() + 26;
        const bool fits = painter.fontMetrics().horizontalAdvance(lane->objectName()) <= lane->height();
        const QString title = fits || lane->objectName() != "learning rate" ? lane->objectName() : tr("rate");
        painter.drawText(QRectF(-200, -20, 400, 40), Qt::AlignCenter,
                         painter.fontMetrics().elidedText(title, Qt::ElideRight, room));
    });
    for (QCPAxis* axis : {stepAxis(lane), valueAxis(lane)}) {
        axis->setLayer("axes");
        axis->grid()->setLayer("grid");
        axis->setBasePen(Qt::NoPen);
        axis->setTickPen(Qt::NoPen);
        axis->setSubTicks(false);
        axis->setNumberFormat("g");
        axis->grid()->setZeroLinePen(Qt::NoPen);
    }
    applyColors();
    return lane;
}

void Plot::setFigure(bool figure) { layer("overlay")->setVisible(!figure); }

void Plot::addPainter(const QString& layer, std::function<void(QPainter&)> paint) {
    new HandPainter(this, layer, std::move(paint));
}

void Plot::attempt(const std::function<void()>& act) {
    try {
        act();
    } catch (const InputError& error) {
        emit problem(sentence(qt(error.field().empty() ? error.problem()
                                                       : "not changed: " + std::string(error.what()))) +
                     '.');
    }
}

void Plot::saveTable(const QString& name, const std::function<void(std::ostream&)>& write) {
    // Written first, since what it reads may be gone by the time that the dialog closes.
    std::ostringstream table;
    write(table);
    const QString path = askWhereToSave(window(), tr("Save as CSV"), name, tr("CSV files"));
    try {
        if (!path.isEmpty()) {
            writeFile(path.toStdString(), std::move(table).str());
            emit done(tr("Saved %1").arg(path));
        }
    } catch (const std::exception& error) {
        emit problem(tr("The table was not saved: %1.").arg(qt(causeOf(error))));
    }
}

void Plot::contextMenuEvent(QContextMenuEvent* event) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    QPoint position = event->pos();
    fillMenu(*menu, position, event->reason() == QContextMenuEvent::Keyboard);
    menu->addAction(tr("&Copy Image"), this, [this] { copyImage(*this); });
    menu->addAction(tr("&Save Image…"), this, [this] { chooseAndSaveImage(*this); });
    menu->popup(mapToGlobal(position));
}

void Plot::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Copy)) {
        copyImage(*this);
    } else if (event->key() == Qt::Key_F10 && event->modifiers() == Qt::ShiftModifier) {
        QContextMenuEvent request(QContextMenuEvent::Keyboard, rect().center(), mapToGlobal(rect().center()));
        contextMenuEvent(&request);
    } else {
        QCustomPlot::keyPressEvent(event);
    }
}

void Plot::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange) {
        applyColors();
        if (restyle) {
            restyle();
        }
    }
    QCustomPlot::changeEvent(event);
}

void Plot::applyColors() {
    setBackground(colors().surface);
    // Also the lanes that are out of the layout for now.
    for (const QCPAxisRect* lane : findChildren<QCPAxisRect*>()) {
        valueAxis(lane)->setPadding(qRound(26 * typeScale()));
        for (QCPAxis* axis : lane->axes()) {
            axis->grid()->setPen(QPen(colors().grid, 0));
            axis->setTickLabelColor(colors().muted);
            axis->setLabelColor(colors().muted);
            axis->setTickLabelFont(smallFont());
            axis->setLabelFont(smallFont());
        }
    }
}

void GraphPool::begin() {
    for (auto& [lane, stock] : stocks_) {
        stock.used = 0;
    }
}

QCPGraph* GraphPool::draw(const QCPAxisRect* lane, Polyline line, QPen pen) {
    auto& [graphs, used] = stocks_[lane];
    if (used == graphs.size()) {
        graphs.push_back(plot_.addGraph(stepAxis(lane), valueAxis(lane)));
        graphs.back()->setLayer(layer_);
        graphs.back()->setAdaptiveSampling(false);
    }
    const QCPRange range = valueAxis(lane)->range();
    const bool logarithmic = valueAxis(lane)->scaleType() == QCPAxis::stLogarithmic;
    const double floor = logarithmic ? range.lower : range.lower - 5 * range.size();
    const double ceiling =
        logarithmic ? range.upper * (range.upper / range.lower) : range.upper + 5 * range.size();
    for (double& value : line.values) {
        value = std::isfinite(value) ? std::clamp(value, floor, ceiling) : qQNaN();
    }
    QCPGraph* graph = graphs[used++];
    graph->setData({line.steps.begin(), line.steps.end()}, {line.values.begin(), line.values.end()}, true);
    // A faint line is a raw series, which a wide pen would take seconds over.
    if (pen.color().alpha() >= 128) {
        // QCustomPlot turns a width of exactly 1 into one device pixel, a hairline on a dense screen.
        pen.setWidthF(pen.widthF() * lineScale() * (plot_.devicePixelRatioF() > 1.4 ? 1.01 : 1));
    }
    graph->setPen(pen);
    graph->setScatterStyle({});
    graph->setBrush(Qt::NoBrush);
    graph->setChannelFillGraph(nullptr);
    return graph;
}

void GraphPool::drawBand(const QCPAxisRect* lane, Polyline low, Polyline high, const QColor& color) {
    QCPGraph* floor = draw(lane, std::move(low), Qt::NoPen);
    QCPGraph* ceiling = draw(lane, std::move(high), Qt::NoPen);
    ceiling->setBrush(color);
    ceiling->setChannelFillGraph(floor);
}

void GraphPool::end() {
    // Emptied and not removed, which would make the plot draw all its layers again.
    for (const auto& [lane, stock] : stocks_) {
        for (std::size_t i = stock.used; i < stock.graphs.size(); ++i) {
            stock.graphs[i]->data()->clear();
        }
    }
}

QPointF pixelOf(const QCPAxisRect* lane, double step, double value) {
    const QCPRange range = valueAxis(lane)->range();
    return {stepAxis(lane)->coordToPixel(step),
            valueAxis(lane)->coordToPixel(std::clamp(value, range.lower, range.upper))};
}

QFont smallFont() {
    QFont font = QApplication::font();
    font.setPointSizeF(font.pointSizeF() * 0.9);
    return font;
}

QRectF placeOfTag(const QRectF& bounds, QPointF anchor, Qt::Alignment side, const QString& text) {
    return placedBox(bounds, anchor, side, text, {4, 1});
}

QRectF drawTag(QPainter& painter, const QRectF& bounds, QPointF anchor, Qt::Alignment side,
               const QString& text, const QColor& color) {
    const QRectF box = placeOfTag(bounds, anchor, side, text);
    painter.setFont(smallFont());
    drawBox(painter, box, text, color, withAlpha(colors().surface, 0.8));
    return box;
}

void drawBubble(QPainter& painter, const QRectF& bounds, QPointF anchor, const QString& text) {
    const bool toTheLeft = anchor.x() > bounds.left() + 0.7 * bounds.width();
    const Qt::Alignment side = Qt::AlignTop | (toTheLeft ? Qt::AlignLeft : Qt::AlignRight);
    painter.setFont(smallFont());
    drawBox(painter, placedBox(bounds, anchor + QPointF(toTheLeft ? -14 : 14, -8), side, text, {7, 4}), text,
            colors().surface, colors().text, Qt::AlignLeft);
}

void drawVerticalLine(QPainter& painter, const QRectF& bounds, double x, const QPen& pen) {
    painter.setPen(pen);
    painter.drawLine(QLineF(std::floor(x) + 0.5, bounds.top(), std::floor(x) + 0.5, bounds.bottom()));
}

void drawCross(QPainter& painter, QPointF middle, double radius) {
    for (const QPointF arm : {QPointF(radius, radius), QPointF(radius, -radius)}) {
        painter.drawLine(QLineF(middle - arm, middle + arm));
    }
}

QPointF drawResult(QPainter& painter, const QCPAxisRect* lane, double x, double loss, const QColor& color) {
    const bool inView = loss <= valueAxis(lane)->range().upper;
    const QPointF spot(x, inView ? valueAxis(lane)->coordToPixel(loss) : lane->top() + 5);
    painter.setPen(QPen(color, 1.5));
    painter.setBrush(color);
    if (inView) {
        painter.drawEllipse(spot, 3.5, 3.5);
    } else if (std::isfinite(loss)) {
        painter.drawPolygon(QPolygonF{spot + QPointF(-4, 3), spot + QPointF(0, -4), spot + QPointF(4, 3)});
    } else {
        drawCross(painter, spot, 4);
    }
    return spot;
}

void drawHint(QPainter& painter, const QRectF& bounds, const QString& text) {
    painter.setFont(QApplication::font());
    const QRectF box = QFontMetricsF(painter.font()).boundingRect(bounds, Qt::AlignCenter, text);
    drawBox(painter, box.adjusted(-10, -6, 10, 6), text, colors().muted, colors().surface);
}

} // namespace lrlab::ui
