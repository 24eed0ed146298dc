// What the schedule's plot points out: the replayed step, a run's progress and what lies under the pointer.
#include "ui/plots/train_plot.h"
#include "ui/qt_text.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {

void TrainPlot::paintReplay(QPainter& painter, const QRectF& lanes, const RunEntry& entry) const {
    const Plan& plan = *entry.run->plan();
    const Step step = entry.runStep(replay_.step());
    const double x = stepAxis(rate_->lane())->coordToPixel(steps_.resultScale().placeOf(entry, step));
    if (x < lanes.left() || x > lanes.right()) {
        return;
    }
    drawVerticalLine(painter, lanes, x, QPen(colors().text, lineScale()));
    const bool toTheLeft = x > lanes.right() - 190 * typeScale();
    const auto label = [&](const QCPAxisRect* lane, const QString& text) {
        drawTag(painter, lanes, QPointF(x + (toTheLeft ? -4 : 4), lane->top()),
                Qt::AlignBottom | (toTheLeft ? Qt::AlignLeft : Qt::AlignRight), text, colors().text);
    };
    for (const ScheduleLane* lane : {rate_.get(), second_.get()}) {
        if (const auto value = plan.value(std::min(document_.selectedGroup(), plan.groups.size() - 1),
                                          lane->channel(), step)) {
            label(lane->lane(), lane->lane()->objectName() + ' ' + qt(brief(*value)));
        }
    }
    if (results_->lossLane()->visible()) {
        label(results_->lossLane(),
              tr("step %1 · loss %2")
                  .arg(qt(grouped(replay_.step())), qt(brief(entry.run->record().loss.at(step)))));
    }
}

void TrainPlot::paintMark(QPainter& painter) const {
    const QRectF lanes = QRectF(rate_->lane()->rect()).united(second_->lane()->rect());
    if (const auto place = static_cast<double>(mark_.value_or(0)); mark_ && steps_.range().contains(place)) {
        drawVerticalLine(painter, lanes, stepAxis(rate_->lane())->coordToPixel(place),
                         QPen(colors().text, lineScale()));
    }
}

void TrainPlot::paintCursors(QPainter& painter) const {
    const QRectF lanes = QRectF(rate_->lane()->rect()).united(axisRects().last()->rect());
    const QCPAxis* steps = stepAxis(rate_->lane());
    if (!mark_ && replay_.entry()) {
        paintReplay(painter, lanes, *replay_.entry());
    }
    if (!mark_ && !lab_.runs().empty() && !lab_.runs().front().run->done() &&
        !lab_.runs().front().isBrief()) {
        const double reached =
            steps_.resultScale().placeOf(lab_.runs().front(), lab_.runs().front().run->record().steps());
        drawVerticalLine(painter, lanes, steps->coordToPixel(reached),
                         QPen(withAlpha(colors().accent, 0.4), 1));
    }
    if (!pointer_ || keys_.leading() || !lanes.contains(*pointer_) || rate_->editor().engaged() ||
        second_->editor().engaged()) {
        return;
    }
    const double place =
        std::clamp(steps->pixelToCoord(pointer_->x()), 0.0, static_cast<double>(stepsInView() - 1));
    drawVerticalLine(painter, lanes, steps->coordToPixel(steps_.timed() ? place : std::round(place)),
                     QPen(colors().muted, 1, Qt::DotLine));
    drawBubble(painter, rect(), *pointer_, readoutAt(*pointer_, place).join('\n'));
}

QStringList TrainPlot::readoutAt(QPointF position, double place) const {
    const ScheduleLane* schedule = scheduleLaneAt(position);
    const TimeScale scale = scaleAt(position);
    QStringList lines{scale.second > 0 ? qt(brief(place / scale.second)) + " s"
                                       : steps_.placeText(std::llround(place))};
    if (schedule) {
        lines << schedule->readout(std::llround(place));
    }
    for (const RunEntry& entry : lab_.runs()) {
        const Step step = scale.stepAt(entry, place);
        if (!entry.visible || rate_->hasRivals() || step >= entry.run->record().steps() ||
            (schedule && entry.number == lab_.runOfDesign())) {
            continue;
        }
        QStringList parts{schedule ? schedule->readout(entry, step)
                                   : results_->readout(axisRectAt(position), entry, step)};
        if (axisRectAt(position) == results_->lossLane()) {
            parts << rate_->readout(entry, step);
        }
        if (!parts.front().isEmpty()) {
            lines << QString("#%1  %2").arg(entry.number).arg(parts.join(" · "));
        }
    }
    lines.removeAll(QString());
    return lines;
}

} // namespace lrlab::ui
