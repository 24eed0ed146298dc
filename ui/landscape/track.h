#pragma once

#include "core/landscape/path.h"
#include "ui/landscape/plane_view.h"

#include <QIcon>

namespace lrlab::ui {

/// A path, and how it is drawn. Each racer has a shape as well as a colour.
struct Track {
    QString name;
    std::size_t style = 0;
    bool leads = false;
    /// Null when the racer's design does not fit the project; `problem` then says why.
    PlanPtr plan;
    std::shared_ptr<const Path> path;
    QString problem;

    QColor color() const;
    /// How it stands at that step: its loss, or what has become of it.
    QString standing(Step step) const;
    bool wentWrong(Step step) const;
};

/// 0 for a colour that no style has.
std::size_t styleOfColor(const QColor& color);
void paintMarker(QPainter& painter, QPointF middle, std::size_t style, double radius);
/// The mark of averaged weights.
void paintRing(QPainter& painter, QPointF middle, const QColor& color, double radius);
QIcon markerIcon(std::size_t style);

/// Faintly.
void paintWholeWay(QPainter& painter, const PlaneView& view, const Track& track);
/// Strongly, but for moves that only pass through the view. Of a noisy path, only the last few.
void paintWayBehind(QPainter& painter, const PlaneView& view, const Track& track, Step step);
/// Its marker and its average; or where it left the view, an arrow, or a cross once it has diverged.
void paintHead(QPainter& painter, const PlaneView& view, const Track& track, Step step);
/// The tracks' names and what has become of them, in the upper corner that is further from their start.
void paintStandings(QPainter& painter, const PlaneView& view, const std::vector<Track>& tracks, Step step);
void paintArrow(QPainter& painter, const QLineF& line, const QPen& pen);

/// Those that have a path, with the lead last so that it is drawn on top.
std::vector<Track> inDrawingOrder(std::vector<Track> tracks);

} // namespace lrlab::ui
