#include "ui/landscape/plane_view.h"

#include "ui/base/qt_text.h"
#include "ui/plotting/plot_parts.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {

PlaneView PlaneView::filling(const QRectF& box, const Region& wanted) {
    const Vector2 pixels{std::max(box.width(), 1.0), std::max(box.height(), 1.0)};
    const double half = std::max(wanted.size().x / pixels.x, wanted.size().y / pixels.y) / 2;
    return {{box.topLeft(), QSizeF(pixels.x, pixels.y)},
            {wanted.middle().sub(pixels, half), wanted.middle().add(pixels, half)}};
}

QPointF PlaneView::pixelOf(Vector2 place) const {
    return {box.left() + (place.x - region.low.x) / region.size().x * box.width(),
            box.bottom() - (place.y - region.low.y) / region.size().y * box.height()};
}

Vector2 PlaneView::placeAt(QPointF pixel) const {
    return region.low.add({(pixel.x() - box.left()) / box.width() * region.size().x,
                           (box.bottom() - pixel.y()) / box.height() * region.size().y});
}

std::optional<QLineF> PlaneView::visiblePart(Vector2 from, Vector2 to) const {
    const Vector2 move = to.sub(from);
    // So far out, no digits are left to say where a line crosses the view.
    if (!move.isFinite() || from.sub(region.middle()).length() > 1e9 * region.size().length()) {
        return std::nullopt;
    }
    double enters = 0;
    double leaves = 1;
    for (const std::size_t axis : {0, 1}) {
        const double atLow = (region.low[axis] - from[axis]) / move[axis];
        const double atHigh = (region.high[axis] - from[axis]) / move[axis];
        enters = std::fmax(enters, std::fmin(atLow, atHigh));
        leaves = std::fmin(leaves, std::fmax(atLow, atHigh));
    }
    if (enters > leaves) {
        return std::nullopt;
    }
    return QLineF(pixelOf(from.add(move, enters)), pixelOf(from.add(move, leaves)));
}

void paintPlaneAxes(QPainter& painter, const PlaneView& view) {
    painter.setPen(colors().border);
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(view.box.adjusted(-0.5, -0.5, 0.5, 0.5));
    painter.setFont(smallFont());
    painter.setPen(colors().muted);
    const double least = 48 * typeScale() / view.pixelsPerUnit();
    const double decade = std::pow(10.0, std::floor(std::log10(least)));
    const double spacing = decade * (least <= 2 * decade ? 2 : (least <= 5 * decade ? 5 : 10));
    for (const std::size_t axis : {0, 1}) {
        const double first = std::ceil(view.region.low[axis] / spacing);
        for (int i = 0; i < 100 && (first + i) * spacing <= view.region.high[axis]; ++i) {
            const double value = (first + i) * spacing;
            const QPointF at = view.pixelOf({value, value});
            painter.drawText(axis == 0 ? QRectF(at.x(), view.box.bottom() + 3, 0, 0)
                                       : QRectF(view.box.left() - 5, at.y(), 0, 0),
                             Qt::TextDontClip | (axis == 0 ? Qt::AlignHCenter | Qt::AlignTop
                                                           : Qt::AlignRight | Qt::AlignVCenter),
                             qt(brief(value, 7)));
        }
    }
}

} // namespace lrlab::ui
