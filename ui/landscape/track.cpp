#include "ui/landscape/track.h"

#include "ui/base/qt_text.h"
#include "ui/plotting/plot_parts.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

/// Past this many moves, they are drawn thin: they are one blot anyway, and wide ones would slow a drag.
constexpr qsizetype mostWideLines = 2000;

constexpr Step noisyTail = 40;

QColor colorOfStyle(std::size_t style) {
    const std::size_t place = style % (colors().runs.size() + 1);
    return place == 0 ? colors().accent : colors().runs.at(place - 1);
}

/// Moves too short to see are joined. Lines are separate, since Qt strokes a long one as one polygon.
QList<QLineF> linesOf(const PlaneView& view, const std::vector<Vector2>& points, Step first, Step last,
                      bool withPassing) {
    QList<QLineF> lines;
    const double least = 1.5 / view.pixelsPerUnit();
    last = std::min(last, std::ssize(points) - 1);
    Vector2 from = points[first];
    for (Step step = first + 1; step <= last; ++step) {
        const Vector2 to = points[step];
        if (step < last && to.sub(from).length() < least) {
            continue;
        }
        if (const auto line = view.visiblePart(from, to);
            line && (withPassing || view.region.holds(from) || view.region.holds(to))) {
            lines << *line;
        }
        from = to;
    }
    return lines;
}

void paintLines(QPainter& painter, const QList<QLineF>& lines, const QColor& color, double width) {
    painter.setRenderHint(QPainter::Antialiasing, lines.size() <= mostWideLines);
    painter.setPen(QPen(color, lines.size() <= mostWideLines ? width : 0, Qt::SolidLine, Qt::RoundCap));
    painter.drawLines(lines);
    painter.setRenderHint(QPainter::Antialiasing);
}

} // namespace

QColor Track::color() const { return colorOfStyle(style); }

bool Track::wentWrong(Step step) const {
    if (!path) {
        return true;
    }
    const double first = path->loss.front();
    const double now = path->loss[std::min(step, path->steps())];
    return !std::isfinite(now) || std::abs(now) > 100 * std::max(std::abs(first), 1e-3);
}

QString Track::standing(Step step) const {
    if (!path) {
        return QObject::tr("cannot run");
    }
    const double now = path->loss[std::min(step, path->steps())];
    if (!std::isfinite(now)) {
        return path->steps() == 0 ? QObject::tr("no loss at the start")
                                  : QObject::tr("diverged at %1").arg(qt(grouped(path->steps())));
    }
    if (wentWrong(step) && now > 0) {
        return QObject::tr("blowing up");
    }
    return qt(brief(now, 2) + (path->averaged.empty()
                                   ? ""
                                   : " ○ " + brief(path->averagedLoss[std::min(step, path->steps())], 2)));
}

std::size_t styleOfColor(const QColor& color) {
    const auto& palette = colors().runs;
    return static_cast<std::size_t>(std::ranges::find(palette, color) - palette.begin() + 1) %
           (palette.size() + 1);
}

void paintMarker(QPainter& painter, QPointF middle, std::size_t style, double radius) {
    // Corners and turn: a circle, a square, a triangle, a diamond and a triangle on its tip.
    constexpr std::array<std::pair<int, double>, 5> shapes{{{24, 0}, {4, 0.5}, {3, 0}, {4, 0}, {3, 0.5}}};
    const auto [corners, turn] = shapes.at(style % shapes.size());
    QPolygonF outline;
    for (int i = 0; i < corners; ++i) {
        const double angle = 2 * std::numbers::pi * (i + turn) / corners;
        outline << middle + radius * (1 + 1.1 / corners) * QPointF(std::sin(angle), -std::cos(angle));
    }
    painter.setPen(QPen(colors().surface, radius / 4));
    painter.setBrush(colorOfStyle(style));
    painter.drawPolygon(outline);
}

void paintRing(QPainter& painter, QPointF middle, const QColor& color, double radius) {
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {QPen(colors().surface, 3.5 * lineScale()), QPen(color, 1.8 * lineScale())}) {
        painter.setPen(pen);
        painter.drawEllipse(middle, radius, radius);
    }
}

QIcon markerIcon(std::size_t style) {
    QPixmap picture(48, 48);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    paintMarker(painter, {24, 24}, style, 17);
    painter.end();
    QIcon icon(picture);
    icon.addPixmap(picture, QIcon::Selected);
    return icon;
}

void paintWholeWay(QPainter& painter, const PlaneView& view, const Track& track) {
    paintLines(painter, linesOf(view, track.path->points, 0, never, true),
               blend(colors().grid, track.color(), 0.35), lineScale());
}

void paintWayBehind(QPainter& painter, const PlaneView& view, const Track& track, Step step) {
    const Path& path = *track.path;
    // A noisy path is soon one blot, which would hide how wide it wanders now.
    const bool noisy = track.plan && dependsOnSeed(*track.plan->task);
    const Step first = noisy ? std::max<Step>(0, std::min(step, path.steps()) - noisyTail) : 0;
    const double width = (track.leads ? 2.2 : 1.6) * lineScale();
    if (!path.averaged.empty()) {
        paintLines(painter, linesOf(view, path.averaged, 0, step, false), track.color(), 0.8 * lineScale());
    }
    paintLines(painter, linesOf(view, path.points, first, step, false), track.color(), width);
    painter.setPen(Qt::NoPen);
    painter.setBrush(track.color());
    // A dot for each step that is long enough to be told from the next.
    for (Step i = first + 1; i < std::min<Step>({step, path.steps(), first + mostWideLines}); ++i) {
        if (view.region.holds(path.points[i]) &&
            path.points[i + 1].sub(path.points[i]).length() * view.pixelsPerUnit() > 3 * width) {
            painter.drawEllipse(view.pixelOf(path.points[i]), 1.25 * width, 1.25 * width);
        }
    }
}

void paintArrow(QPainter& painter, const QLineF& line, const QPen& pen) {
    if (!(line.length() > 2)) {
        return;
    }
    const double size = std::min(4 + 2.5 * pen.widthF(), line.length());
    const QPointF along = (line.p2() - line.p1()) / line.length() * size;
    const QPointF aside(along.y() * 0.42, -along.x() * 0.42);
    painter.setPen(pen);
    painter.drawLine(QLineF(line.p1(), line.p2() - along));
    painter.setPen(Qt::NoPen);
    painter.setBrush(pen.color());
    painter.drawPolygon(QPolygonF{line.p2(), line.p2() - along + aside, line.p2() - along - aside});
}

void paintHead(QPainter& painter, const PlaneView& view, const Track& track, Step step) {
    const Path& path = *track.path;
    const Step now = std::min(step, path.steps());
    const bool diverged = now == path.steps() && path.diverged();
    Step inside = now;
    while (inside >= 0 && !view.region.holds(path.points[inside])) {
        --inside;
    }
    if (inside < 0) {
        return;
    }
    const double radius = 5.5 * typeScale();
    if (!path.averaged.empty() && view.region.holds(path.averaged[now])) {
        // Wider than the marker, which it often surrounds.
        paintRing(painter, view.pixelOf(path.averaged[now]), track.color(), 1.9 * radius);
    }
    QLineF exit(view.pixelOf(path.points[inside]), view.pixelOf(path.points[inside]));
    if (inside < now) {
        exit = view.visiblePart(path.points[inside], path.points[inside + 1]).value_or(exit);
    }
    const QRectF inner = view.box.marginsRemoved(QMarginsF(1, 1, 1, 1) * 1.4 * radius);
    const QPointF place(std::max(inner.left(), std::min(exit.x2(), inner.right())),
                        std::max(inner.top(), std::min(exit.y2(), inner.bottom())));
    if (diverged) {
        for (const QPen& pen : {QPen(colors().surface, radius), QPen(track.color(), radius / 2)}) {
            painter.setPen(pen);
            drawCross(painter, place, radius);
        }
    } else if (inside < now && exit.length() > 0) {
        const QPointF along = (exit.p2() - exit.p1()) / exit.length();
        paintArrow(painter, {exit.p2() - 4 * radius * along, exit.p2()}, QPen(track.color(), 0.9 * radius));
    } else {
        paintMarker(painter, exit.p2(), track.style, track.leads ? 1.15 * radius : radius);
    }
}

void paintStandings(QPainter& painter, const PlaneView& view, const std::vector<Track>& tracks, Step step) {
    painter.setFont(smallFont());
    const QFontMetricsF metrics(painter.font());
    std::vector<std::pair<QString, bool>> lines;
    QRectF box(0, 0, 0, metrics.height() * static_cast<double>(tracks.size()) + 6);
    bool atLeft = false;
    for (const Track& track : tracks) {
        QString fate = track.standing(step);
        if (const Path* path = track.path.get()) {
            const Step now = std::min(step, path->steps());
            fate = !std::isfinite(path->loss[now])
                       ? fate
                       : (view.region.holds(path->points[now]) ? QString() : QObject::tr("off the map"));
            atLeft = path->points.front().x > view.region.middle().x;
        }
        const QString name = metrics.elidedText(track.name, Qt::ElideRight, 200 * typeScale()) +
                             (!track.path || track.path->averaged.empty() ? QString()
                              : track.plan && track.plan->task->ema       ? QObject::tr("  (○ EMA)")
                                                                          : QObject::tr("  (○ its average)"));
        lines.emplace_back(fate.isEmpty() ? name : name + ": " + fate, !fate.isEmpty());
        box.setWidth(
            std::max(box.width(), metrics.horizontalAdvance(lines.back().first) + metrics.height() + 12));
    }
    box.moveTopLeft(
        QPointF(atLeft ? view.box.left() + 4 : view.box.right() - 4 - box.width(), view.box.top() + 4));
    painter.setPen(Qt::NoPen);
    painter.setBrush(withAlpha(colors().surface, 0.75));
    painter.drawRoundedRect(box, 4, 4);
    for (std::size_t i = 0; i < tracks.size(); ++i) {
        const QPointF corner = box.topLeft() + QPointF(4, 3 + metrics.height() * static_cast<double>(i));
        paintMarker(painter, corner + QPointF(0.5, 0.5) * metrics.height(), tracks[i].style,
                    metrics.height() / 3.2);
        painter.setPen(lines[i].second ? colors().danger : colors().text);
        painter.drawText(corner + QPointF(metrics.height() + 3, metrics.ascent()), lines[i].first);
    }
}

std::vector<Track> inDrawingOrder(std::vector<Track> tracks) {
    std::erase_if(tracks, [](const Track& track) { return !track.path; });
    std::ranges::stable_sort(tracks, {}, &Track::leads);
    return tracks;
}

} // namespace lrlab::ui
