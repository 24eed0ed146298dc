#include "core/analysis/thinning.h"

#include <algorithm>
#include <cmath>

namespace lrlab {

Polyline thinned(const Polyline& line, double lower, double upper, bool logarithmic) {
    constexpr double tolerance = 3e-4;
    const Numbers& values = line.values;
    const auto height = [&](std::size_t i) {
        const double shown = std::clamp(values[i], lower, upper);
        return logarithmic ? std::log(shown / lower) / std::log(upper / lower)
                           : (shown - lower) / (upper - lower);
    };
    const auto side = [&](std::size_t i) { return int{values[i] > upper} - int{values[i] < lower}; };
    const auto peak = static_cast<std::size_t>(std::ranges::max_element(values) - values.begin());

    Polyline kept;
    std::size_t anchor = 0;
    // The slopes from the anchor that pass close to every point since.
    double least = 0;
    double most = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        bool needed =
            i == 0 || i + 1 == values.size() || i == peak || side(i - 1) != side(i) || side(i) != side(i + 1);
        if (!needed) {
            const auto slope = [&](std::size_t to, double offset) {
                return (height(to) + offset - height(anchor)) / (line.steps[to] - line.steps[anchor]);
            };
            least = std::max(least, slope(i, -tolerance));
            most = std::min(most, slope(i, tolerance));
            needed = slope(i + 1, 0) < least || slope(i + 1, 0) > most;
        }
        if (needed) {
            kept.steps.push_back(line.steps[i]);
            kept.values.push_back(values[i]);
            anchor = i;
            least = -HUGE_VAL;
            most = HUGE_VAL;
        }
    }
    return kept;
}

} // namespace lrlab
