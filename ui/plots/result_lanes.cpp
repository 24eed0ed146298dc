#include "ui/plots/result_lanes.h"

#include "ui/lab/run_text.h"
#include "ui/qt_text.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

/// How many steps the average spans at `step`. It starts short, where the loss falls fast and a lag would
/// mislead, and it does not depend on the run's length, so that runs compare fairly.
double smoothingSpan(Step step, double smoothing) {
    const auto steps = static_cast<double>(step);
    return 1 + smoothing * smoothing * std::min(0.6 * steps, 30 + 0.05 * steps);
}

} // namespace

ResultLanes::ResultLanes(const Lab& lab, Plot& plot)
    : lab_(lab), loss_(plot.addLane(QObject::tr("loss"))), accuracy_(plot.addLane(QObject::tr("accuracy"))),
      graphs_(plot, "results") {
    plot.addPainter("legend", [this](QPainter& painter) { paintNotes(painter); });
}

ResultLanes::Lines ResultLanes::linesOf(std::size_t run) {
    const RunEntry& entry = lab_.runs()[run];
    const Plan& plan = *entry.run->plan();
    const Step total = entry.design->timeline.steps;
    const Traces fresh{{total, plotBuckets}, {total, plotBuckets / 4}, {total, 100}, {total, 100}};
    Traces& traces = traces_.try_emplace(entry.number, fresh).first->second;
    const RunRecord& record = entry.run->record();
    for (; traces.steps < record.steps(); ++traces.steps) {
        const double loss = record.loss[static_cast<std::size_t>(traces.steps)];
        traces.raw.add(entry.designStep(traces.steps), loss);
        // A surface has no noise to smooth.
        traces.level = std::lerp(traces.level, loss,
                                 plan.project.data ? 1 / smoothingSpan(traces.steps, smoothing_) : 1);
        traces.smooth.add(entry.designStep(traces.steps), traces.level);
    }
    for (; traces.validations < record.validations.size(); ++traces.validations) {
        const event::Validation& validation = record.validations[traces.validations];
        traces.validationLoss.add(entry.designStep(validation.step), validation.loss);
        traces.accuracy.add(entry.designStep(validation.step), 100 * validation.accuracy);
    }
    return {run, traces.raw.polyline(), traces.smooth.polyline(), traces.validationLoss.polyline(),
            traces.accuracy.polyline()};
}

void ResultLanes::fitLoss(const std::vector<Lines>& all, bool logarithmic) {
    double lowest = std::numeric_limits<double>::infinity();
    double highest = 0;
    for (const Lines& lines : all) {
        for (const Polyline* line : {&lines.smooth, &lines.validationLoss}) {
            for (const double value : line->values) {
                lowest = value > 0 ? std::min(lowest, value) : lowest;
                // A loss on its way to infinity leaves by the top, and does not flatten the others.
                highest =
                    std::max(highest, std::min(value, (logarithmic ? 10 : 2) * lines.smooth.values.front()));
            }
        }
    }
    if (!(lowest <= highest)) {
        lowest = 0.3;
        highest = 2.4;
    }
    const double room = std::max(1.3, std::pow(highest / lowest, 0.06));
    setValueScale(valueAxis(loss_), logarithmic, logarithmic ? lowest / room : -0.02 * highest,
                  highest * (logarithmic ? room : 1.12));
}

void ResultLanes::fitAccuracy(const std::vector<Lines>& all) {
    Numbers values;
    for (const Lines& lines : all) {
        values.insert(values.end(), lines.accuracy.values.begin(), lines.accuracy.values.end());
    }
    const auto [lowest, highest] =
        values.empty() ? std::ranges::minmax({10.0, 90.0}) : std::ranges::minmax(values);
    const double room = std::max(1.5, 0.15 * (highest - lowest));
    setValueScale(valueAxis(accuracy_), false, lowest - room, highest + room, "%");
}

void ResultLanes::drawValidation(const QCPAxisRect* lane, const Polyline& line, const QPen& pen) {
    const bool crowded = line.steps.size() > 25;
    graphs_.draw(lane, line, pen)
        ->setScatterStyle({QCPScatterStyle::ssDiamond, QPen(colors().surface, crowded ? 0.5 : 1), pen.color(),
                           crowded ? 7.0 : 11.0});
}

void ResultLanes::refresh(bool logarithmic, double smoothing) {
    if (std::exchange(smoothing_, smoothing) != smoothing) {
        traces_.clear();
    }
    std::erase_if(traces_, [&](const auto& traces) {
        return std::ranges::count(lab_.runs(), traces.first, &RunEntry::number) == 0;
    });
    // The oldest first, so that the newest is drawn on top.
    std::vector<Lines> all;
    for (std::size_t run = lab_.runs().size(); run-- > 0;) {
        if (lab_.runs()[run].visible) {
            all.push_back(linesOf(run));
        }
    }
    fitLoss(all, logarithmic);
    fitAccuracy(all);

    graphs_.begin();
    if (!all.empty()) {
        graphs_.draw(loss_, all.back().raw,
                     QPen(blend(colors().surface, runColor(lab_, all.back().run), 0.22), 1));
    }
    for (const Lines& lines : all) {
        const QColor color = runColor(lab_, lines.run);
        const double width = &lines == &all.back() ? 2 : 1;
        graphs_.draw(loss_, lines.smooth, QPen(color, width, Qt::SolidLine, Qt::RoundCap));
        drawValidation(loss_, lines.validationLoss, QPen(color, 0, Qt::NoPen));
        drawValidation(accuracy_, lines.accuracy, QPen(color, width));
    }
    graphs_.end();
}

void ResultLanes::paintNotes(QPainter& painter) const {
    if (!loss_->visible()) {
        return;
    }
    const QRectF bounds = loss_->rect();
    bool anyVisible = false;
    bool anyValidation = false;
    double nextTagTop = bounds.top() + 20;
    for (std::size_t i = 0; i < lab_.runs().size(); ++i) {
        const RunEntry& entry = lab_.runs()[i];
        const RunRecord& record = entry.run->record();
        anyVisible |= entry.visible;
        anyValidation |= entry.visible && !record.validations.empty();
        if (entry.visible && record.status == RunStatus::Diverged) {
            const double x =
                stepAxis(loss_)->coordToPixel(static_cast<double>(entry.designStep(record.steps() - 1)));
            drawVerticalLine(painter, bounds, x, QPen(runColor(lab_, i), 1.5, Qt::DashLine));
            const bool toTheLeft = x > bounds.right() - 190;
            nextTagTop = drawTag(painter, bounds, {x + (toTheLeft ? -3 : 3), nextTagTop},
                                 Qt::AlignBottom | (toTheLeft ? Qt::AlignLeft : Qt::AlignRight),
                                 QObject::tr("× #%1 %2").arg(entry.number).arg(resultText(*entry.run)),
                                 colors().danger)
                             .bottom() +
                         2;
        }
    }
    if (anyVisible && !anyValidation && !lab_.active()) {
        drawHint(painter, accuracy_->rect(), QObject::tr("No validation to show"));
    }
    if (!anyVisible) {
        drawHint(painter, bounds,
                 lab_.runs().empty() ? QObject::tr("Train, or try it, to see the loss under this schedule")
                                     : QObject::tr("Every run is hidden. Click a run's dot to show it"));
    } else if (anyValidation) {
        drawTag(painter, bounds, bounds.topRight(), Qt::AlignLeft, QObject::tr("— training    ◆ validation"),
                colors().muted);
    }
}

QStringList ResultLanes::readout(const QCPAxisRect* lane, Step designStep) const {
    QStringList lines;
    for (const RunEntry& entry : lab_.runs()) {
        const RunRecord& record = entry.run->record();
        const Step step = entry.runStep(designStep);
        if (!entry.visible || step >= record.steps()) {
            continue;
        }
        const auto next = std::ranges::lower_bound(record.validations, step, {}, &event::Validation::step);
        if (lane == loss_) {
            lines << qt(cat("#", entry.number, " loss ", brief(record.loss[static_cast<std::size_t>(step)])));
        } else if (next != record.validations.end()) {
            lines << qt(cat("#", entry.number, " ", fixed(100 * next->accuracy, 1), "% after step ",
                            grouped(entry.designStep(next->step))));
        }
    }
    return lines;
}

} // namespace lrlab::ui
