#pragma once

#include "ui/document/document.h"
#include "ui/lab/replay.h"

#include <QPoint>

class QPainter;
class QRectF;

namespace lrlab::ui {

class ScheduleLane;
class TrainPlot;

/// What the schedule's plot points out: a marked or replayed step, a run's progress and what lies under the
/// pointer.
class PlotCursors {
public:
    PlotCursors(const TrainPlot& plot, const Document& document, const Lab& lab, const Replay& replay)
        : plot_(plot), document_(document), lab_(lab), replay_(replay) {}

    void setMark(std::optional<Step> step) { mark_ = step; }
    void setPointer(std::optional<QPoint> position) { pointer_ = position; }

    /// Apart from the rest, since it goes under the handles.
    void paintMark(QPainter& painter) const;
    void paint(QPainter& painter) const;

private:
    const ScheduleLane& rate() const;
    QRectF openLanes() const;
    /// Where the logs in progress have got to, and the steps that are locked.
    void paintNow(QPainter& painter, const QRectF& lanes) const;
    void paintReplay(QPainter& painter, const QRectF& lanes, const RunEntry& entry) const;
    QStringList readoutAt(QPointF position, double place) const;

    const TrainPlot& plot_;
    const Document& document_;
    const Lab& lab_;
    const Replay& replay_;
    std::optional<Step> mark_;
    std::optional<QPoint> pointer_;
};

} // namespace lrlab::ui
