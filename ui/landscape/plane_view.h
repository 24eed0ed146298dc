#pragma once

#include "core/base/vector2.h"

#include <QPainter>

namespace lrlab::ui {

/// Where a region of the plane lies on a plot.
struct PlaneView {
    QRectF box;
    Region region;

    /// All of the box, showing `wanted` and as much more as keeps a unit the same length both ways.
    static PlaneView filling(const QRectF& box, const Region& wanted);

    bool operator==(const PlaneView&) const = default;
    double pixelsPerUnit() const { return box.width() / region.size().x; }
    QPointF pixelOf(Vector2 place) const;
    Vector2 placeAt(QPointF pixel) const;
    /// The part of a move that lies in view, in pixels.
    std::optional<QLineF> visiblePart(Vector2 from, Vector2 to) const;
};

/// Its frame, and round numbers under it and to its left.
void paintPlaneAxes(QPainter& painter, const PlaneView& view);

} // namespace lrlab::ui
