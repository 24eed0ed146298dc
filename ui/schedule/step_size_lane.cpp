#include "ui/schedule/step_size_lane.h"

#include "core/project/edits.h"
#include "ui/base/qt_text.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {

StepSizeLane::StepSizeLane(Plot& plot) : rect_(plot.addLane(QObject::tr("step size"))) {}

std::size_t StepSizeLane::groupIn(const Plan& plan) const {
    const auto named = std::ranges::find(plan.groups, group_, &GroupPlan::name);
    return named == plan.groups.end() ? fastestGroup(plan)
                                      : static_cast<std::size_t>(named - plan.groups.begin());
}

const Series& StepSizeLane::seriesOf(const RunResult& result, std::string_view kind) const {
    static const Series none;
    return result.plan ? result.series(metric::ofGroup(kind, result.plan->groups[groupIn(*result.plan)].name))
                       : none;
}

double StepSizeLane::rateAt(const RunResult& result, Step step) const {
    const std::size_t group = groupIn(*result.plan);
    const bool isUsed = usesRate(stageAt(result.plan->groups[group].stages, step).optimizer);
    return seriesOf(result, metric::chosenRate)
        .at(step)
        .value_or(isUsed ? result.plan->value(group, Channel::Lr, step).value_or(0) : 0);
}

StepSizeLane::Lines StepSizeLane::linesOf(const ShownRun& shown, const RunLines::View& view) const {
    Lines lines;
    const Series& sizes = seriesOf(*shown.result, metric::stepSize);
    const Step end = view.until == never ? sizes.size() : sizes.countBefore(shown.runStep(view.until) + 1);
    for (Step i = sizes.countBefore(view.from); i < end && view.scale.places(shown); ++i) {
        const Step step = sizes.stepAt(i);
        for (const auto& [line, value] :
             {std::pair(&lines.size, sizes.values()[i]), {&lines.rate, rateAt(*shown.result, step)}}) {
            line->steps.push_back(view.scale.placeOf(shown, step));
            // The axis is logarithmic.
            line->values.push_back(value > 0 && std::isfinite(value) ? value : std::nan(""));
        }
    }
    return lines;
}

void StepSizeLane::fit(const std::vector<Lines>& all) const {
    Extent extent;
    for (const Lines& lines : all) {
        for (const Polyline* line : {&lines.size, &lines.rate}) {
            Extent own;
            own.add(line->values, true);
            // A rate that ends at 0 passes through more decades than are worth seeing.
            if (own.highest > 0) {
                extent.add({own.highest, std::max(own.lowest, 1e-4 * own.highest)}, true);
            }
        }
    }
    // Whole decades, so that the axis seldom moves as a run grows.
    const QCPRange range = extent.rangeOr(QCPRange(1e-5, 1e-2));
    setValueScale(valueAxis(rect_), true, std::pow(10.0, std::floor(std::log10(range.lower))) / 1.5,
                  1.5 * std::pow(10.0, std::ceil(std::log10(range.upper))));
}

void StepSizeLane::draw(GraphPool& graphs, const Lines& lines, const QColor& color, double width) const {
    graphs.draw(rect_, lines.rate, QPen(color, std::min(width, 1.5), Qt::DashLine));
    graphs.draw(rect_, lines.size, QPen(color, width, Qt::SolidLine, Qt::RoundCap));
}

void StepSizeLane::paintKey(QPainter& painter, bool anyChosen) const {
    const QRectF bounds = rect_->rect();
    drawTag(painter, bounds, {bounds.center().x(), bounds.bottom()}, Qt::AlignTop,
            QObject::tr("— a weight's move (RMS)    - - %1")
                .arg(anyChosen ? QObject::tr("the rate that was chosen") : QObject::tr("rate")),
            colors().muted);
}

QString StepSizeLane::readout(const RunResult& result, Step step) const {
    const Series& sizes = seriesOf(result, metric::stepSize);
    if (sizes.empty()) {
        return {};
    }
    const Step index = std::min(sizes.countBefore(step), sizes.size() - 1);
    const Step at = sizes.stepAt(index);
    const double rate = rateAt(result, at);
    return qt(cat("step size ", brief(sizes.values()[index]),
                  rate > 0 ? cat(seriesOf(result, metric::chosenRate).at(at) ? " · chosen rate " : " · rate ",
                                 brief(rate))
                           : "",
                  " at step ", grouped(at)));
}

} // namespace lrlab::ui
