#include "ui/landscape/step_arrows.h"

#include "ui/base/qt_text.h"
#include "ui/plotting/plot_parts.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

struct Arrow {
    QString name;
    Vector2 from;
    Vector2 move;
    QPen pen;
};

std::vector<Arrow> arrowsOf(const StepAnatomy& step, const QColor& color) {
    const double width = 1.7 * lineScale();
    std::vector<Arrow> arrows;
    if (const Vector2 whole = step.to.sub(step.from); whole != Vector2()) {
        arrows.push_back({QObject::tr("step"), {}, whole, QPen(color, 2 * width)});
    }
    Vector2 reached;
    const auto add = [&](const QString& name, Vector2 move, const QPen& pen) {
        if (move != Vector2()) {
            arrows.push_back({name, std::exchange(reached, reached.add(move)), move, pen});
        }
    };
    add(QObject::tr("momentum"), step.part(&AxisUpdate::ofMomentum), QPen(colors().text, width, Qt::DotLine));
    add(QObject::tr("gradient"), step.part(&AxisUpdate::ofGradient), QPen(colors().text, width));
    add(QObject::tr("decay"), step.part(&AxisUpdate::ofDecay), QPen(colors().muted, width));
    if (step.notes && (!step.notes->accepted || step.notes->moves.size() > 1)) {
        for (const Vector2 move : step.notes->moves) {
            add(step.notes->accepted ? QObject::tr("iterations") : QObject::tr("tried and refused"), move,
                QPen(colors().text, width));
        }
    }
    return arrows;
}

/// A round factor that makes so long a move easy to see.
double enlargement(double pixels) {
    const double wanted = std::clamp(85 * typeScale() / pixels, 1.0, 1e6);
    const double decade = std::pow(10.0, std::floor(std::log10(wanted)));
    return decade * (wanted >= 5 * decade ? 5 : (wanted >= 2 * decade ? 2 : 1));
}

void paintKey(QPainter& painter, const PlaneView& view, const std::vector<Arrow>& arrows,
              const QStringList& notes) {
    painter.setFont(smallFont());
    const double height = painter.fontMetrics().height() + 4;
    QPointF at = view.box.bottomLeft() + QPointF(4, -4 - height / 2);
    QString last;
    for (const Arrow& arrow : arrows) {
        if (std::exchange(last, arrow.name) != arrow.name) {
            const QRectF box =
                drawTag(painter, view.box, at, Qt::AlignRight, QString(9, ' ') + arrow.name, colors().text);
            paintArrow(painter,
                       {at + QPointF(4, 0),
                        at + QPointF(painter.fontMetrics().horizontalAdvance(QString(9, ' ')), 0)},
                       arrow.pen);
            at.rx() = box.right() + 2;
        }
    }
    if (!notes.isEmpty()) {
        drawTag(painter, view.box, at, Qt::AlignRight, notes.join(" · "), colors().text);
    }
}

} // namespace

std::optional<Vector2> unevenScaling(const StepAnatomy& step) {
    const Vector2 rates = step.part(&AxisUpdate::rate);
    const bool uneven = rates.x > 0 && rates.y > 0 && std::abs(std::log(rates.x / rates.y)) > 0.01;
    return uneven && rates.isFinite() ? std::optional(rates) : std::nullopt;
}

void paintStep(QPainter& painter, const PlaneView& view, const StepAnatomy& step, const QColor& color,
               bool enlarging) {
    const std::vector<Arrow> arrows = arrowsOf(step, color);
    double longest = 0;
    for (const Arrow& arrow : arrows) {
        longest = std::max({longest, arrow.move.length(), arrow.from.length()});
    }
    if (!view.region.holds(step.from) || !std::isfinite(longest)) {
        return;
    }
    const double radius = step.notes ? step.notes->radius : 0;
    // A trust region is drawn true to size, and its step must fit it.
    const double factor =
        radius > 0 || arrows.empty() || !enlarging ? 1 : enlargement(longest * view.pixelsPerUnit());
    const QPointF middle = view.pixelOf(step.from);
    QStringList notes;
    if (factor > 1) {
        notes << QObject::tr("enlarged %1×").arg(qt(grouped(std::llround(factor))));
    }
    painter.setPen(QPen(color, 1.3 * lineScale(), Qt::DashLine));
    painter.setBrush(withAlpha(color, 0.12));
    if (const double pixels = radius * view.pixelsPerUnit(); radius > view.region.size().length()) {
        notes << QObject::tr("the trust region is wider than the map");
    } else if (radius > 0) {
        painter.drawEllipse(middle, pixels, pixels);
        notes << QObject::tr("circle: trust region");
    } else if (const auto rates = unevenScaling(step)) {
        const Vector2 axes = rates->mul(46 * typeScale() / std::max(rates->x, rates->y));
        painter.drawEllipse(middle, std::max(axes.x, 1.0), std::max(axes.y, 1.0));
        notes << QObject::tr("ellipse: each axis's rate");
    }
    for (const Arrow& arrow : arrows) {
        const Vector2 tail = step.from.add(arrow.from, factor);
        if (const auto line = view.visiblePart(tail, tail.add(arrow.move, factor))) {
            paintArrow(painter, *line, arrow.pen);
        }
    }
    paintKey(painter, view, arrows, notes);
}

} // namespace lrlab::ui
