#pragma once

#include "ui/landscape/contours.h"
#include "ui/landscape/race_view.h"
#include "ui/plotting/plot_parts.h"

namespace lrlab::ui {

/// The race over its contour map. The start is dragged, a racer is picked by its marker, and the rest pans.
class SurfacePlot : public Plot {
    Q_OBJECT
public:
    SurfacePlot(Document& document, const RaceView& race);

    PlaneView view() const;
    void resetView();
    void setArrowsShown(bool shown);
    /// `enlarging` lets the arrows of a short step be drawn larger than life.
    void followPlayhead(bool enlarging);

protected:
    void fillMenu(QMenu& menu, QPoint& position, bool byKey) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    enum class Drag : std::uint8_t { None, Start, View };

    /// The surface's own, which for a formula is widened to where the racers end.
    Region wholeView() const;
    void followRace();
    void refreshRace();
    void zoom(double factor, Vector2 about);
    bool isOnStart(QPointF position) const;
    const Track* trackAt(QPointF position) const;
    /// The start is rounded to what a pixel can tell.
    Project withStartAt(QPointF position) const;
    void paintGround(QPainter& painter);
    void paintRace(QPainter& painter) const;
    void paintPointer(QPainter& painter) const;

    Document& document_;
    const RaceView& race_;
    std::optional<Surface> surface_;
    /// The model without its start and noise, which is all that the contours depend on.
    std::optional<Spec> shape_;
    Region wanted_;
    /// The user has zoomed or panned.
    bool moved_ = false;
    Contours contours_;
    bool arrows_ = true;
    bool enlarging_ = true;
    Drag drag_ = Drag::None;
    /// For the start, from the pointer to its middle; for the view, where the pointer was.
    QPointF grip_;
    std::optional<QPointF> pointer_;
};

} // namespace lrlab::ui
