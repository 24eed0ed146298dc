#include "ui/schedule/nearest_rate.h"

#include "ui/base/qt_text.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

double stretchOf(const Approximation& approximation, Step steps) {
    return static_cast<double>(steps) / static_cast<double>(approximation.wanted.steps());
}

} // namespace

QString largestErrorText(const Approximation& approximation) {
    const Deviation& off = approximation.deviation;
    const double peak = approximation.wanted.peak();
    return QObject::tr("%1, or %2% of the peak, at step %3")
        .arg(qt(brief(off.error(), 2)), qt(brief(peak > 0 ? 100 * off.error() / peak : 100, 2)),
             qt(grouped(off.step)));
}

void drawNearestRate(GraphPool& graphs, const QCPAxisRect* lane, const Approximation& approximation,
                     Step steps, StepRange visible) {
    const double stretch = stretchOf(approximation, steps);
    Polyline line = outline(approximation.got, plotBuckets / 2, 1, 0, stretch == 1 ? visible : StepRange());
    for (double& step : line.steps) {
        step *= stretch;
    }
    graphs.draw(lane, std::move(line), QPen(colors().warning, 1.5, Qt::DashLine));
}

void paintLargestError(QPainter& painter, const QCPAxisRect* lane, const Approximation& approximation,
                       Step steps) {
    const Deviation& off = approximation.deviation;
    const double place = static_cast<double>(off.step) * stretchOf(approximation, steps);
    const QPointF wanted = pixelOf(lane, place, off.wanted);
    const QPointF got = pixelOf(lane, place, off.got);
    if (!stepAxis(lane)->range().contains(place)) {
        return;
    }
    painter.save();
    painter.setClipRect(lane->rect());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colors().warning, 2));
    painter.drawLine(wanted, got);
    for (const QPointF end : {wanted, got}) {
        painter.drawLine(end - QPointF(3, 0), end + QPointF(3, 0));
    }
    drawTag(painter, lane->rect(), (wanted + got) / 2 + QPointF(12, 0), Qt::AlignRight | Qt::AlignVCenter,
            QObject::tr("off by %1").arg(qt(brief(off.error(), 2))), colors().warning);
    painter.restore();
}

} // namespace lrlab::ui
