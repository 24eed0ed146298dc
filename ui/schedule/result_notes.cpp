#include "ui/schedule/result_notes.h"

#include "ui/lab/run_text.h"
#include "ui/theme/theme.h"

#include <set>

namespace lrlab::ui {
namespace {

void paintForks(QPainter& painter, const QCPAxisRect* lane, const Lab& lab, const TimeScale& scale) {
    std::set<Step> marked;
    for (const RunEntry& entry : lab.runs()) {
        const double place = scale.placeOf(entry, entry.forkedAt);
        if (entry.visible && entry.forkedAt > 0 && stepAxis(lane)->range().contains(place) &&
            marked.insert(entry.forkedAt).second) {
            const double x = stepAxis(lane)->coordToPixel(place);
            drawVerticalLine(painter, lane->rect(), x, QPen(colors().muted, 1, Qt::DashLine));
            drawTag(painter, lane->rect(), QPointF(x - 2, lane->top()), Qt::AlignBottom | Qt::AlignLeft,
                    QObject::tr("fork"), colors().muted);
        }
    }
}

} // namespace

void paintLossNotes(QPainter& painter, const QCPAxisRect* lane, const Lab& lab, const Replay& replay,
                    const TimeScale& scale) {
    const QRectF bounds = lane->rect();
    bool anyVisible = lab.forecaster().forecast().result != nullptr;
    bool anyValidation = false;
    bool anyAverage = false;
    double nextTagTop = bounds.top() + 20;
    paintForks(painter, lane, lab, scale);
    for (const RunEntry& entry : lab.runs()) {
        const ShownRun& shown = entry.settled();
        const RunResult& result = *shown.result;
        anyVisible |= entry.visible;
        anyValidation |= entry.visible && !result.series(metric::validationLoss).empty();
        anyAverage |= entry.visible && result.has(metric::averaged(metric::validationLoss));
        const bool yetToCome = &entry == replay.entry() && replay.step() < replay.lastStep();
        if (entry.visible && !scale.places(shown)) {
            nextTagTop =
                drawTag(painter, bounds, {bounds.right(), nextTagTop}, Qt::AlignBottom | Qt::AlignLeft,
                        QObject::tr("#%1 has no times").arg(entry.number), colors().muted)
                    .bottom() +
                2;
        } else if (entry.visible && result.status == RunStatus::Diverged && !yetToCome) {
            const double x = stepAxis(lane)->coordToPixel(scale.placeOf(shown, result.steps() - 1));
            drawVerticalLine(painter, bounds, x, QPen(runColor(lab, entry), 1.5, Qt::DashLine));
            const bool toTheLeft = x > bounds.right() - 190;
            nextTagTop = drawTag(painter, bounds, {x + (toTheLeft ? -3 : 3), nextTagTop},
                                 Qt::AlignBottom | (toTheLeft ? Qt::AlignLeft : Qt::AlignRight),
                                 QObject::tr("× #%1 %2").arg(entry.number).arg(resultText(*shown.result)),
                                 colors().danger)
                             .bottom() +
                         2;
        }
    }
    if (!anyVisible) {
        drawHint(painter, bounds,
                 lab.runs().runOfDesign() == 0
                     ? QObject::tr("Train, try it or drop a log, to see a loss under this schedule")
                     : QObject::tr("Every run is hidden. Click a run's dot to show it"));
    } else if (anyValidation) {
        // The one corner that a loss keeps out of, whether it falls or rises again.
        drawTag(painter, bounds, bounds.bottomLeft(), Qt::AlignRight | Qt::AlignTop,
                QObject::tr("— training    ◆ validation") +
                    (anyAverage ? QObject::tr("    ○ of the averaged weights") : ""),
                colors().muted);
    }
}

} // namespace lrlab::ui
