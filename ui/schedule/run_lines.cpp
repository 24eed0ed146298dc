#include "ui/schedule/run_lines.h"

#include "core/analysis/seed_results.h"
#include "core/analysis/smoothing.h"

#include <cmath>
#include <utility>

namespace lrlab::ui {

const RunLines::Lines& RunLines::in(const ShownRun& shown, const View& view) {
    const RunResult& result = *shown.result;
    const Series& loss = result.series(metric::loss);
    auto& [madeFrom, lines] = thinned_.at(view.until == never ? 0 : 1);
    const std::tuple source(view, shown.designLength(), result.steps(),
                            result.series(metric::validationLoss).size());
    if (std::exchange(madeFrom, source) == source) {
        return lines;
    }
    extendSmoothed(smooth_, loss.values(), hasNoisyLoss(result) ? smoothing_ : 0);
    rawPeaks_.extend(loss.values());
    smoothPeaks_.extend(smooth_);

    const StepRange range{
        std::max(view.from, view.scale.stepAt(shown, static_cast<double>(view.range.first)) - 1),
        view.scale.stepAt(shown, static_cast<double>(view.range.last)) + 1};
    const Step reached =
        view.until == never ? result.steps() : std::min(result.steps(), shown.runStep(view.until) + 1);
    // From the last value at or before the view to the first at or after it, so that a sparse line reaches
    // its edges.
    const StepRange indices{std::max<Step>(0, loss.countBefore(range.first + 1) - 1),
                            range.last < loss.end() ? loss.countBefore(range.last)
                                                    : loss.size() + range.last - loss.end()};
    const auto thin = [&](const Decimator& peaks, const Numbers& values, Step buckets) {
        Polyline line =
            range.first > range.last || range.first >= loss.end()
                ? Polyline()
                : peaks.line(std::span(values).first(loss.countBefore(reached)), indices, buckets);
        for (double& index : line.steps) {
            index = view.scale.placeOf(shown, loss.stepAt(static_cast<Step>(index)));
        }
        return line;
    };
    // A marker for each validation would run together, and a wide pen covers several pixels anyway.
    const auto markers = [&](const Series& series, double factor, Step from) {
        Trace trace(std::max<Step>(1, range.last - range.first + 1), 100);
        const Step end = std::min(series.countBefore(reached), series.countBefore(range.last + 1) + 1);
        for (Step i = std::max(series.countBefore(from), series.countBefore(range.first) - 1); i < end; ++i) {
            trace.add(series.stepAt(i), factor * series.values()[i]);
        }
        Polyline line = trace.polyline();
        for (double& step : line.steps) {
            step = view.scale.placeOf(shown, static_cast<Step>(step));
        }
        return line;
    };
    return lines = {thin(rawPeaks_, loss.values(), view.pixels),
                    thin(smoothPeaks_, smooth_, view.pixels / 3 + 1),
                    markers(result.series(metric::validationLoss), 1, view.from),
                    markers(result.series(metric::accuracy), 100, 0)};
}

} // namespace lrlab::ui
