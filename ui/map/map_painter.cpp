#include "ui/map/map_painter.h"

#include "core/analysis/seed_results.h"
#include "ui/base/qt_text.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

QColor inkOn(const QColor& color) { return qGray(color.rgb()) > 135 ? QColor(0x1f2430) : QColor(Qt::white); }

} // namespace

QString cellValuesText(const LossMap& map, std::size_t cell) {
    QStringList parts;
    for (const double value : map.valuesOf(cell)) {
        QString label = qt(map.axes()[parts.size()].variable.label);
        const bool isAcronym = label.size() > 1 && label[1].isUpper();
        parts << (isAcronym ? label : label.replace(0, 1, label[0].toLower())) + ' ' + qt(brief(value, 6));
    }
    return parts.join(", ");
}

QString cellResultText(const MapCell& cell) {
    switch (cell.state) {
    case CellState::Waiting: return QObject::tr("not run yet");
    case CellState::Running: return QObject::tr("running…");
    case CellState::Invalid: return qt(cell.problem);
    case CellState::Diverged: return qt("diverged at step " + grouped(cell.steps - 1));
    default:
        return qt(
            cat(cell.state == CellState::Collapsed ? "learned nothing, " : "",
                std::isnan(cell.validationLoss)
                    ? "loss "
                    : (cell.averagedLoss < cell.validationLoss ? "val loss of the average " : "val loss "),
                lossText(cell.score()),
                std::isnan(cell.accuracy) ? "" : cat(", accuracy ", fixed(100 * cell.accuracy, 1), "%")));
    }
}

QPointF MapPainter::pointAt(double across, double up) const {
    return {stepAxis(lane_)->coordToPixel(across), valueAxis(lane_)->coordToPixel(up)};
}

QRectF MapPainter::rectOf(std::size_t cell) const {
    const std::vector<std::size_t> places = map_.placesOf(cell);
    const auto across = static_cast<double>(places[0]);
    const auto up = static_cast<double>(cell % rowCount());
    return {pointAt(across - 0.5, up + 0.5).toPoint().toPointF(),
            pointAt(across + 0.5, up - 0.5).toPoint().toPointF()};
}

QColor MapPainter::colorOf(const MapCell& cell) const {
    const double value = heat_.valueOf(cell);
    if (std::isnan(value)) {
        return blend(colors().surface, colors().danger, 0.14);
    }
    return cell.state == CellState::Collapsed ? colors().grid : HeatScale::colorAt(heat_.shareOf(value));
}

QColor MapPainter::forecast(std::size_t cell) const {
    const Step rows = static_cast<Step>(rowCount());
    const auto own = static_cast<Step>(cell);
    Step nearest = std::numeric_limits<Step>::max();
    QColor color = colors().grid;
    for (Step other = 0; other < std::ssize(map_.cells()); ++other) {
        const Step across = other / rows - own / rows;
        const Step up = other % rows - own % rows;
        if (const MapCell& known = map_.cells()[other];
            known.settled() && across * across + up * up < nearest) {
            nearest = across * across + up * up;
            color = colorOf(known);
        }
    }
    return blend(colors().surface, color, 0.4);
}

void MapPainter::paintCell(QPainter& painter, std::size_t cell) const {
    const MapCell& result = map_.cells()[cell];
    const QRectF box = rectOf(cell).adjusted(0, 0, -1, -1);
    const double radius = std::min({5.0, box.height() / 4, box.width() / 4});
    if (const double value = heat_.valueOf(result); !std::isnan(value)) {
        const QColor color = colorOf(result);
        painter.fillRect(box, color);
        if (box.width() > painter.fontMetrics().horizontalAdvance("0.00000") &&
            box.height() > painter.fontMetrics().height()) {
            painter.setPen(result.state == CellState::Collapsed ? colors().muted : inkOn(color));
            painter.drawText(box, Qt::AlignCenter, heat_.text(value));
        }
    } else if (result.state == CellState::Diverged) {
        painter.fillRect(box, colorOf(result));
        painter.setPen(QPen(colors().danger, 1.5, Qt::SolidLine, Qt::RoundCap));
        drawCross(painter, box.center(), radius);
    } else if (result.settled()) {
        painter.fillRect(box, QBrush(colors().border, Qt::BDiagPattern));
    } else {
        painter.fillRect(box, forecast(cell));
    }
    if (result.state == CellState::Running) {
        painter.setPen(QPen(colors().text, 1.5, Qt::DotLine));
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(box.center(), radius, radius);
    }
}

double MapPainter::heightOf(double share) const {
    if (rowCount() > 1) {
        return std::lerp(lane_->top(), lane_->bottom(), share);
    }
    return std::lerp(lane_->top() + 8, rectOf(0).top() - 14, byAccuracy_ ? share : 1 - share);
}

void MapPainter::paintProfile(QPainter& painter) const {
    std::optional<QPointF> last;
    for (std::size_t cell = 0; cell < map_.cells().size(); ++cell) {
        const double value = heat_.valueOf(map_.cells()[cell]);
        // One that learned nothing lies far off the scale.
        if (std::isnan(value) || map_.cells()[cell].state != CellState::Finished) {
            continue;
        }
        const double share = std::clamp(heat_.shareOf(value), 0.0, 1.0);
        const QPointF spot(rectOf(cell).center().x(), heightOf(share));
        painter.setPen(QPen(colors().muted, 1.5));
        painter.drawLine(std::exchange(last, spot).value_or(spot), spot);
        painter.setBrush(colorOf(map_.cells()[cell]));
        painter.drawEllipse(spot, 5, 5);
    }
}

void MapPainter::paintCells(QPainter& painter) const {
    painter.setFont(smallFont());
    for (std::size_t cell = 0; cell < map_.cells().size(); ++cell) {
        paintCell(painter, cell);
    }
    if (rowCount() == 1) {
        paintProfile(painter);
    }
    if (const auto best = map_.best(byAccuracy_)) {
        const QRectF box = rectOf(*best).adjusted(1, 1, -2, -2);
        painter.setPen(QPen(inkOn(HeatScale::colorAt(0)), 2));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(box);
        painter.drawText(box.adjusted(2, 0, 0, 0), Qt::AlignLeft | Qt::AlignTop | Qt::TextDontClip, "★");
    }
}

void MapPainter::paintLegend(QPainter& painter) const {
    QStringList keys;
    for (const auto& [state, key] : {std::pair(CellState::Diverged, QObject::tr("× diverged")),
                                     std::pair(CellState::Collapsed, QObject::tr("grey: learned nothing"))}) {
        if (std::ranges::count(map_.cells(), state, &MapCell::state) > 0) {
            keys << key;
        }
    }
    drawTag(painter, lane_->outerRect(), lane_->outerRect().bottomLeft() + QPoint(8, 0),
            Qt::AlignTop | Qt::AlignRight, keys.join("   "), colors().muted);
    if (heat_.empty()) {
        return;
    }
    const QRectF bar = QRectF(lane_->right() + 12, heightOf(0), 11, heightOf(1) - heightOf(0)).normalized();
    QLinearGradient gradient(0, heightOf(0), 0, heightOf(1));
    constexpr int parts = 5;
    for (int i = 0; i <= parts; ++i) {
        const double share = static_cast<double>(i) / parts;
        gradient.setColorAt(share, HeatScale::colorAt(share));
        drawTag(painter, QRectF(bar).adjusted(0, 0, 70 * typeScale(), 0), {bar.right() + 1, heightOf(share)},
                Qt::AlignRight, heat_.text(heat_.valueAt(share)), colors().muted);
    }
    painter.fillRect(bar, gradient);
}

void MapPainter::paintCurves(QPainter& painter, std::size_t cell, const QRectF& box) const {
    const Polyline& own = map_.cells()[cell].curve;
    const MapCell& best = map_.cells()[map_.best(byAccuracy_).value_or(cell)];
    Numbers values = own.values;
    values.insert(values.end(), best.curve.values.begin(), best.curve.values.end());
    const double lowest = std::ranges::min(values);
    const auto height = [&](double value) { return lowest > 0 ? std::log(value) : value; };
    const double highest =
        std::min(std::ranges::max(values), lowest > 0 ? 10 * std::max(own.values.front(), lowest) : qInf());
    const double steps =
        std::max({1.0, own.steps.back(), best.curve.steps.empty() ? 0 : best.curve.steps.back()});
    for (const auto& [curve, pen] :
         {std::pair(&best.curve, QPen(colors().muted, 1)), std::pair(&own, QPen(colors().accent, 2))}) {
        QPolygonF line;
        for (std::size_t i = 0; i < curve->steps.size(); ++i) {
            const double share = (height(curve->values[i]) - height(lowest)) /
                                 std::max(1e-300, height(highest) - height(lowest));
            line << QPointF(box.left() + box.width() * curve->steps[i] / steps,
                            box.bottom() - box.height() * std::min(share, 1.0));
        }
        painter.setPen(pen);
        painter.drawPolyline(line);
    }
    drawTag(painter, box, box.topRight(), Qt::AlignBottom | Qt::AlignLeft,
            &best.curve == &own ? QObject::tr("training loss")
                                : QObject::tr("training loss\ngrey: the best cell"),
            colors().muted);
}

void MapPainter::paintDetails(QPainter& painter, std::size_t cell, const QRectF& bounds) const {
    const MapCell& result = map_.cells()[cell];
    const QString text = sentence(cellValuesText(map_, cell)) + '\n' + sentence(cellResultText(result));
    painter.setFont(smallFont());
    const QRectF words =
        QFontMetricsF(painter.font()).boundingRect(QRectF(0, 0, 260, 0), Qt::TextWordWrap, text);
    const double curveHeight = result.curve.steps.empty() ? 0 : 86;
    QRectF box(0, 0, std::max(words.width(), curveHeight > 0 ? 220.0 : 0) + 18,
               words.height() + curveHeight + 14);
    const QRectF beside = rectOf(cell);
    box.moveLeft(beside.right() + 8 + box.width() < bounds.right()
                     ? beside.right() + 8
                     : std::max(0.0, beside.left() - 8 - box.width()));
    box.moveTop(std::max(bounds.top(), std::min(beside.top(), bounds.bottom() - box.height() - 1)));
    painter.setPen(colors().border);
    painter.setBrush(colors().surface);
    painter.drawRoundedRect(box, 5, 5);
    painter.setPen(colors().text);
    painter.drawText(box.adjusted(8, 6, -8, 0), Qt::TextWordWrap, text);
    if (curveHeight > 0) {
        paintCurves(painter, cell, box.adjusted(9, words.height() + 12, -9, -8));
    }
}

} // namespace lrlab::ui
