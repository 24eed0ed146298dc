#include "ui/schedule/difference_lane.h"

#include "core/analysis/smoothing.h"
#include "ui/base/qt_text.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

std::vector<ResultPtr> drawnSeeds(const RunEntry& entry) {
    return &entry.drawn() == &entry ? entry.seeds() : std::vector{entry.drawn().result};
}

} // namespace

DifferenceLane::DifferenceLane(const QuantityLane& loss, Plot& plot)
    : loss_(loss), rect_(plot.addLane(QObject::tr("change"))) {}

std::optional<double> DifferenceLane::differenceAt(const std::vector<ResultPtr>& seeds, Step step,
                                                   Step baselineStep, bool validated) const {
    const auto valueOf = [&](const RunResult& result, Step at) -> std::optional<double> {
        if (validated) {
            // As a run that ended there would be judged.
            const std::optional<double> own = result.series(metric::validationLoss).at(at);
            const std::optional<double> averaged =
                result.series(metric::averaged(metric::validationLoss)).at(at);
            return result.hasEma() && averaged && averaged < own ? averaged : own;
        }
        const Numbers& smoothed = loss_.smoothed(result);
        const Series& losses = result.series(metric::loss);
        const Step index = losses.countBefore(at);
        // A resumed run's log begins late.
        return index < std::ssize(smoothed) && at >= losses.stepAt(0) ? std::optional(smoothed[index])
                                                                      : std::nullopt;
    };
    Numbers differences;
    for (std::size_t i = 0; i < std::min(seeds.size(), baseline_->seeds.size()); ++i) {
        const std::optional<double> own = valueOf(*seeds[i], step);
        const std::optional<double> other = valueOf(*baseline_->seeds[i], baselineStep);
        const bool diverged =
            seeds[i]->status == RunStatus::Diverged || baseline_->seeds[i]->status == RunStatus::Diverged;
        if (own && other && (!diverged || seeds.size() == 1)) {
            differences.push_back(*own - *other);
        }
    }
    return differences.empty() ? std::nullopt : std::optional(mean(differences));
}

RunLines::Lines DifferenceLane::linesOf(const RunEntry& entry, const RunLines::View& view) const {
    const ShownRun& shown = entry.drawn();
    const std::vector<ResultPtr> seeds = drawnSeeds(entry);
    const auto add = [&](Polyline& line, Step step, bool validated) {
        const double place = view.scale.placeOf(shown, step);
        if (const auto difference =
                differenceAt(seeds, step, view.scale.stepAt(baseline_->run, place), validated)) {
            line.steps.push_back(place);
            line.values.push_back(*difference);
        }
    };
    const Step first = std::max<Step>(0, view.scale.stepAt(shown, static_cast<double>(view.range.first)));
    const Step last =
        std::min({shown.result->steps() - 1, view.scale.stepAt(shown, static_cast<double>(view.range.last)),
                  view.until == never ? never : shown.runStep(view.until)});
    RunLines::Lines lines;
    if (!view.scale.places(shown) || !view.scale.places(baseline_->run)) {
        return lines;
    }
    const Step points = std::clamp<Step>(last - first, 1, view.pixels / 3);
    for (Step point = 0; point <= points && first <= last; ++point) {
        add(lines.smooth, first + (last - first) * point / points, false);
    }
    // Counted from the last, which matters most.
    const Series& validated = shown.result->series(metric::validationLoss);
    const Step begin = validated.countBefore(first);
    const Step count = std::max<Step>(0, validated.countBefore(last + 1) - begin);
    const Step stride = count / 100 + 1;
    for (Step index = (count + stride - 1) % stride; index < count; index += stride) {
        add(lines.validated, validated.stepAt(begin + index), true);
    }
    return lines;
}

void DifferenceLane::draw(GraphPool& graphs, const RunLines::Lines& lines, const QColor& color,
                          double width) const {
    graphs.draw(rect_, lines.smooth, QPen(color, width, Qt::SolidLine, Qt::RoundCap));
    graphs.draw(rect_, lines.validated, QPen(color, 0, Qt::NoPen))
        ->setScatterStyle(diamondsOf(lines.validated, color));
}

void DifferenceLane::paintBaseline(QPainter& painter, const QColor& color) const {
    const double y = std::floor(valueAxis(rect_)->coordToPixel(0)) + 0.5;
    painter.setPen(QPen(color, lineScale()));
    painter.drawLine(QLineF(rect_->left(), y, rect_->right(), y));
}

QString DifferenceLane::readout(const RunEntry& entry, Step step, const TimeScale& scale) const {
    if (!baseline_ || !isMeasuredFrom(entry, *baseline_)) {
        return {};
    }
    const Step other = scale.stepAt(baseline_->run, scale.placeOf(entry, step));
    const std::optional<double> difference = differenceAt(drawnSeeds(entry), step, other, false);
    return difference ? qt(cat("loss ", *difference > 0 ? "+" : "", brief(*difference, 2), " from ",
                               baseline_->name()))
                      : QString();
}

} // namespace lrlab::ui
