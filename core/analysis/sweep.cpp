#include "core/analysis/sweep.h"

#include "core/analysis/smoothing.h"

#include <algorithm>
#include <cmath>

namespace lrlab {

Sweep readablePoints(const Sweep& sweep) {
    Sweep finite;
    for (std::size_t i = 0; i < sweep.losses.size(); ++i) {
        if (std::isfinite(sweep.losses[i])) {
            finite.rates.push_back(sweep.rates[i]);
            finite.losses.push_back(sweep.losses[i]);
        }
    }
    const std::size_t width = finite.rates.size() / 1000;
    if (width < 2) {
        return finite;
    }
    Sweep fewer;
    for (std::size_t first = 0; first + width <= finite.rates.size(); first += width) {
        fewer.rates.push_back(finite.rates[first + width / 2]);
        fewer.losses.push_back(median(std::span(finite.losses).subspan(first, width)));
    }
    return fewer;
}

Sweep sweepTrend(const Sweep& sweep, double width) {
    Sweep trend = readablePoints(sweep);
    const auto radius = static_cast<std::size_t>(width / 2 * static_cast<double>(trend.losses.size()));
    if (width > 0) {
        trend.losses = runningMean(runningMedian(trend.losses, 2), std::max<std::size_t>(1, radius));
    }
    return trend;
}

Sweep rankedSweep(const std::vector<Sweep>& sweeps, double rank) {
    Sweep ranked;
    const auto place = static_cast<std::size_t>(rank * (static_cast<double>(sweeps.size()) - 1));
    for (std::size_t point = 0;; ++point) {
        Numbers losses;
        double rate = 0;
        for (const Sweep& sweep : sweeps) {
            if (point < sweep.losses.size()) {
                const double loss = sweep.losses[point];
                losses.push_back(std::isfinite(loss) ? loss : std::numeric_limits<double>::infinity());
                rate = sweep.rates[point];
            }
        }
        if (losses.size() <= place) {
            return ranked;
        }
        std::ranges::sort(losses);
        ranked.rates.push_back(rate);
        ranked.losses.push_back(losses[place]);
    }
}

} // namespace lrlab
