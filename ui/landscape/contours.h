#pragma once

#include "ui/landscape/plane_view.h"

#include <functional>

namespace lrlab::ui {

/// A contour map in greys, so that the paths on it keep their colours. It is drawn again only when it must
/// be.
class Contours {
public:
    using Height = std::function<double(Vector2)>;

    /// For when the height has changed.
    void forget() { image_ = {}; }
    /// Where the height is not a number, it is hatched.
    void paint(QPainter& painter, const PlaneView& view, const Height& height);

private:
    QImage image_;
    std::pair<Region, QColor> source_;
};

} // namespace lrlab::ui
