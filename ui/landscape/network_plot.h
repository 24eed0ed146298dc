#pragma once

#include "ui/lab/playhead.h"
#include "ui/lab/surveyor.h"
#include "ui/landscape/contours.h"
#include "ui/plots/plot_parts.h"

namespace lrlab::ui {

/// A network at the playhead: its decision boundary, if it has two inputs, and its path over a slice of its
/// loss.
class NetworkPlot : public Plot {
    Q_OBJECT
public:
    NetworkPlot(const Surveyor& boundary, const Surveyor& slice, const Playhead& playhead);

    void refresh() { replot(rpQueuedReplot); }
    /// As a track's.
    void setStyleOfPath(std::size_t style) {
        style_ = style;
        refresh();
    }
    /// The last at or before the playhead, or null.
    const event::Boundary* boundary() const;

protected:
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    /// A square, under a line for its title.
    QRectF panel(bool ofBoundary) const;
    void paintTitle(QPainter& painter, const QRectF& box, const QString& title) const;
    void paintBoundary(QPainter& painter) const;
    void paintSlice(QPainter& painter);
    void paintPointer(QPainter& painter) const;

    const Surveyor& boundary_;
    const Surveyor& slice_;
    const Playhead& playhead_;
    Contours contours_;
    std::size_t style_ = 0;
    RunId contoured_ = 0;
    std::optional<QPointF> pointer_;
};

} // namespace lrlab::ui
