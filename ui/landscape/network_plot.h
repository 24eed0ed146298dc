#pragma once

#include "ui/lab/playhead.h"
#include "ui/lab/probe_runner.h"
#include "ui/landscape/contours.h"
#include "ui/plotting/plot_parts.h"

namespace lrlab::ui {

/// A network at the playhead: its decision boundary, if it has two inputs, and its path over a slice of its
/// loss.
class NetworkPlot : public Plot {
    Q_OBJECT
public:
    NetworkPlot(const ProbeRunner& boundary, const ProbeRunner& slice, const Playhead& playhead);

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

    const ProbeRunner& boundary_;
    const ProbeRunner& slice_;
    const Playhead& playhead_;
    Contours contours_;
    std::size_t style_ = 0;
    RunId contoured_ = 0;
    std::optional<QPointF> pointer_;
    /// One boundary lasts for many steps of the playhead.
    mutable QImage boundaryImage_;
    mutable std::tuple<RunId, Step, int, QRgb> boundaryDrawnFrom_;
};

} // namespace lrlab::ui
