#include "ui/schedule/run_lines.h"

#include "core/analysis/seed_results.h"
#include "core/analysis/smoothing.h"

#include <cmath>
#include <utility>

namespace lrlab::ui {

const RunLines::Lines& RunLines::in(const ShownRun& shown, const View& view) {
    const RunResult& result = *shown.result;
    const Series& trained = result.series(quantity_.trained);
    const Series& validated = result.series(quantity_.validated);
    auto& [madeFrom, lines] = thinned_.at(view.until == never ? 0 : 1);
    const std::tuple source(view, shown.designLength(), result.steps(), validated.size());
    if (std::exchange(madeFrom, source) == source) {
        return lines;
    }
    extendSmoothed(smooth_, trained, hasNoisyLoss(result) ? smoothing_ : 0);
    rawPeaks_.extend(trained.values());
    smoothPeaks_.extend(smooth_);
    if (!view.scale.places(shown)) {
        return lines = {};
    }

    const StepRange range{
        std::max(view.from, view.scale.stepAt(shown, static_cast<double>(view.range.first)) - 1),
        view.scale.stepAt(shown, static_cast<double>(view.range.last)) + 1};
    const Step reached =
        view.until == never ? result.steps() : std::min(result.steps(), shown.runStep(view.until) + 1);
    // From the last value at or before the view to the first at or after it, so that a sparse line reaches
    // its edges.
    const double density =
        static_cast<double>(trained.size()) / static_cast<double>(std::max<Step>(1, trained.end()));
    const auto toCome = static_cast<Step>(density * static_cast<double>(range.last - trained.end()));
    const StepRange indices{std::max<Step>(0, trained.countBefore(range.first + 1) - 1),
                            range.last < trained.end() ? trained.countBefore(range.last)
                                                       : trained.size() + toCome};
    const auto thin = [&](const Decimator& peaks, const Numbers& values, Step buckets) {
        Polyline line =
            range.first > range.last || range.first >= trained.end()
                ? Polyline()
                : peaks.line(std::span(values).first(trained.countBefore(reached)), indices, buckets);
        for (double& index : line.steps) {
            index = view.scale.placeOf(shown, trained.stepAt(static_cast<Step>(index)));
        }
        std::ranges::transform(line.values, line.values.begin(), quantity_.shown);
        return line;
    };
    const auto markersOf = [&](const Series& series) {
        // A marker for each validation would run together, and a wide pen covers several pixels anyway.
        Trace trace(std::max<Step>(1, range.last - range.first + 1), 100);
        const Step end = std::min(series.countBefore(reached), series.countBefore(range.last + 1) + 1);
        // With no training line to hang on, a fork's markers are joined to its trunk's.
        const Step start = series.countBefore(trained.empty() ? 0 : view.from);
        for (Step i = std::max(start, series.countBefore(range.first) - 1); i < end; ++i) {
            trace.add(series.stepAt(i), quantity_.shown(series.values()[i]));
        }
        Polyline marks = trace.polyline();
        for (double& step : marks.steps) {
            step = view.scale.placeOf(shown, static_cast<Step>(step));
        }
        return marks;
    };
    return lines = {thin(rawPeaks_, trained.values(), view.pixels),
                    thin(smoothPeaks_, smooth_, view.pixels / 3 + 1), markersOf(validated),
                    markersOf(result.series(metric::averaged(quantity_.validated)))};
}

} // namespace lrlab::ui
