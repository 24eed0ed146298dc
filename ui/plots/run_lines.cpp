#include "ui/plots/run_lines.h"

#include "core/analysis/smoothing.h"

#include <cmath>
#include <utility>

namespace lrlab::ui {

const RunLines::Lines& RunLines::in(const ShownRun& shown, const View& view) {
    const RunRecord& record = shown.run->record();
    const std::tuple source(view, shown.design->timeline.steps, record.steps(), record.validations.size());
    if (std::exchange(madeFrom_, source) == source) {
        return lines_;
    }
    // A surface's loss is exact, even when its gradient is noisy.
    const double smoothing = learnsFromData(shown.run->plan()->project.model) ? smoothing_ : 0;
    extendSmoothed(smooth_, record.loss, smoothing);
    rawPeaks_.extend(record.loss);
    smoothPeaks_.extend(smooth_);

    const StepRange range{
        std::max(view.from, view.scale.stepAt(shown, static_cast<double>(view.range.first)) - 1),
        view.scale.stepAt(shown, static_cast<double>(view.range.last)) + 1};
    const Step reached =
        view.until == never ? record.steps() : std::min(record.steps(), shown.runStep(view.until) + 1);
    const auto placed = [&](Polyline line) {
        for (double& step : line.steps) {
            step = view.scale.placeOf(shown, static_cast<Step>(step));
        }
        return line;
    };
    const auto thin = [&](const Decimator& peaks, const Numbers& values, Step buckets) {
        return range.first > range.last
                   ? Polyline()
                   : placed(peaks.line(std::span(values).first(reached), range, buckets));
    };
    // A marker for each validation would run together, and a wide pen covers several pixels anyway.
    Trace validationLoss(std::max<Step>(1, range.last - range.first + 1), 100);
    Trace accuracy = validationLoss;
    const auto& all = record.validations;
    const auto firstInView = std::ranges::lower_bound(all, range.first, {}, &event::Validation::step);
    for (auto one = firstInView - (firstInView == all.begin() ? 0 : 1);
         one != all.end() && one->step < reached; ++one) {
        if (one->step >= view.from) {
            validationLoss.add(one->step, one->loss);
        }
        accuracy.add(one->step, 100 * one->accuracy);
        if (one->step > range.last) {
            break;
        }
    }
    return lines_ = {thin(rawPeaks_, record.loss, view.pixels),
                     thin(smoothPeaks_, smooth_, view.pixels / 3 + 1), placed(validationLoss.polyline()),
                     placed(accuracy.polyline())};
}

} // namespace lrlab::ui
