#include "ui/schedule/plot_cursors.h"

#include "ui/base/qt_text.h"
#include "ui/lab/run_text.h"
#include "ui/schedule/train_plot.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {

const ScheduleLane& PlotCursors::rate() const { return plot_.scheduleLane(Channel::Lr); }

QRectF PlotCursors::openLanes() const { return plot_.axisRect(0)->rect() | plot_.axisRects().last()->rect(); }

void PlotCursors::paintReplay(QPainter& painter, const QRectF& lanes, const RunEntry& entry) const {
    const PlanPtr& plan = entry.result->plan;
    const Step step = entry.runStep(replay_.step());
    const double x = plot_.sharedAxis()->coordToPixel(plot_.steps().resultScale().placeOf(entry, step));
    if (x < lanes.left() || x > lanes.right()) {
        return;
    }
    drawVerticalLine(painter, lanes, x, QPen(colors().text, lineScale()));
    const bool toTheLeft = x > lanes.right() - 190 * typeScale();
    const auto label = [&](const QCPAxisRect* lane, const QString& text) {
        if (!lane->visible()) {
            return;
        }
        drawTag(painter, lanes, QPointF(x + (toTheLeft ? -4 : 4), lane->top()),
                Qt::AlignBottom | (toTheLeft ? Qt::AlignLeft : Qt::AlignRight), text, colors().text);
    };
    for (const ScheduleLane* lane : {&rate(), &plot_.secondLane()}) {
        if (const auto value = plan
                                   ? plan->value(std::min(document_.selectedGroup(), plan->groups.size() - 1),
                                                 lane->channel(), step)
                                   : std::nullopt) {
            label(lane->lane(), lane->lane()->objectName() + ' ' + qt(brief(*value)));
        }
    }
    const Series& loss = entry.result->series(metric::loss);
    if (const Step index = loss.countBefore(step + 1) - 1; index >= 0) {
        label(plot_.results().lossLane(),
              QObject::tr("step %1 · loss %2")
                  .arg(qt(grouped(replay_.step())), qt(brief(loss.values()[index]))));
    }
}

void PlotCursors::paintNow(QPainter& painter, const QRectF& lanes) const {
    const auto pixelAt = [this](Step step) {
        return plot_.sharedAxis()->coordToPixel(static_cast<double>(step));
    };
    const QRectF ofRate = rate().lane()->rect();
    if (const Step locked = document_.lockedSteps(); locked > 0) {
        for (const ScheduleLane* lane : {&rate(), &plot_.secondLane()}) {
            QRectF past = lane->lane()->rect();
            past.setRight(std::clamp(pixelAt(locked), past.left(), past.right()));
            painter.fillRect(lane->lane()->visible() ? past : QRectF(), withAlpha(colors().muted, 0.12));
        }
        if (rate().lane()->visible() && pixelAt(locked) > ofRate.left() + 110 * typeScale()) {
            drawTag(painter, ofRate, ofRate.topLeft() + QPointF(3, 0), Qt::AlignRight | Qt::AlignBottom,
                    QObject::tr("locked"), colors().muted);
        }
    }
    for (const RunEntry& entry : lab_.runs()) {
        const double x = pixelAt(entry.result->steps());
        if (entry.visible && entry.log && entry.log->isInProgress() && x >= lanes.left() &&
            x <= lanes.right()) {
            const QColor color = runColor(lab_, entry);
            drawVerticalLine(painter, plot_.steps().timed() ? ofRate : lanes, x,
                             QPen(color, lineScale(), Qt::DashLine));
            drawTag(painter, lanes,
                    QPointF(x - 3, rate().lane()->visible() ? ofRate.bottom() : lanes.bottom()),
                    Qt::AlignLeft | Qt::AlignTop, QObject::tr("now"), color);
        }
    }
}

void PlotCursors::paintMark(QPainter& painter) const {
    const QRectF lanes = openLanes();
    paintNow(painter, lanes);
    if (const auto place = static_cast<double>(mark_.value_or(0));
        mark_ && plot_.steps().range().contains(place)) {
        drawVerticalLine(painter, lanes, plot_.sharedAxis()->coordToPixel(place),
                         QPen(colors().text, lineScale()));
    }
}

void PlotCursors::paint(QPainter& painter) const {
    const QRectF lanes = openLanes();
    const QCPAxis* steps = plot_.sharedAxis();
    if (!mark_ && replay_.entry()) {
        paintReplay(painter, lanes, *replay_.entry());
    }
    if (!mark_ && !lab_.runs().empty() && lab_.runs().front().isTrainingHere() &&
        !lab_.runs().front().isBrief()) {
        const double reached =
            plot_.steps().resultScale().placeOf(lab_.runs().front(), lab_.runs().front().result->steps());
        drawVerticalLine(painter, lanes, steps->coordToPixel(reached),
                         QPen(withAlpha(colors().accent, 0.4), 1));
    }
    if (!pointer_ || plot_.isHandled() || !lanes.contains(*pointer_)) {
        return;
    }
    const double place =
        std::clamp(steps->pixelToCoord(pointer_->x()), 0.0, static_cast<double>(plot_.stepsInView() - 1));
    drawVerticalLine(painter, lanes, steps->coordToPixel(plot_.steps().timed() ? place : std::round(place)),
                     QPen(colors().muted, 1, Qt::DotLine));
    drawBubble(painter, plot_.rect(), *pointer_, readoutAt(*pointer_, place).join('\n'));
}

QStringList PlotCursors::readoutAt(QPointF position, double place) const {
    const ScheduleLane* schedule = plot_.scheduleLaneAt(position);
    const TimeScale scale = plot_.scaleAt(position);
    QStringList lines{scale.second > 0 ? qt(brief(place / scale.second)) + " s"
                                       : plot_.steps().placeText(std::llround(place))};
    if (schedule) {
        lines << schedule->readout(std::llround(place));
    }
    for (const RunEntry& entry : lab_.runs()) {
        const Step step = scale.stepAt(entry, place);
        if (!entry.visible || rate().hasRivals() || step >= entry.result->steps() ||
            (schedule && entry.number == lab_.runs().runOfDesign())) {
            continue;
        }
        QStringList parts{schedule ? schedule->readout(entry, step)
                                   : plot_.results().readout(plot_.axisRectAt(position), entry, step)};
        if (plot_.axisRectAt(position) == plot_.results().lossLane()) {
            parts << rate().readout(entry, step);
        }
        if (!parts.front().isEmpty()) {
            lines << QString("#%1  %2").arg(entry.number).arg(parts.join(" · "));
        }
    }
    if (plot_.axisRectAt(position) == plot_.results().lossLane()) {
        lines << plot_.results().forecasts().readoutAt(place, scale);
    }
    lines.removeAll(QString());
    return lines;
}

} // namespace lrlab::ui
