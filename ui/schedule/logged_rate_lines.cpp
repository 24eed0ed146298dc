#include "ui/schedule/logged_rate_lines.h"

#include "ui/schedule/step_view.h"

namespace lrlab::ui {

std::vector<Polyline> LoggedRateLines::of(const RunResult& result, const StepView& view) {
    constexpr Step buckets = 300;
    Known& known = known_[result.id];
    known.inUse = true;
    const StepRange range = view.zoomed() ? view.visibleSteps() : StepRange{0, result.steps()};
    std::vector<Polyline> lines;
    for (const auto& [name, series] : result.allSeries()) {
        if (!name.starts_with("lr/") || series.empty()) {
            continue;
        }
        Decimator& peaks = known.peaks[name];
        peaks.extend(series.values());
        const StepRange indices{std::max<Step>(0, series.countBefore(range.first + 1) - 1),
                                std::min(series.countBefore(range.last), series.size() - 1)};
        Polyline& line = lines.emplace_back(peaks.line(series.values(), indices, buckets));
        for (double& index : line.steps) {
            index = static_cast<double>(series.stepAt(static_cast<Step>(index)));
        }
    }
    return lines;
}

void LoggedRateLines::forgetUnused() {
    std::erase_if(known_, [](const auto& run) { return !run.second.inUse; });
    for (auto& [run, known] : known_) {
        known.inUse = false;
    }
}

} // namespace lrlab::ui
