#include "core/analysis/group_health.h"

#include <cmath>

namespace lrlab {

const char* healthWord(Health health) {
    return std::array{"", "starved", "overdriven", "dead"}[static_cast<std::size_t>(health)];
}

std::optional<GroupHealth> healthOf(const std::vector<GroupSample>& samples) {
    Numbers ratios;
    for (const GroupSample& sample : samples) {
        if (!std::isnan(sample.updateRatio)) {
            ratios.push_back(sample.updateRatio);
        }
    }
    if (ratios.empty()) {
        return std::nullopt;
    }
    std::ranges::sort(ratios);
    const double median = ratios[ratios.size() / 2];
    // A high rate soon kills ReLUs or inflates the weights, so the median alone would miss it.
    if (ratios[(ratios.size() - 1) * 9 / 10] > overdrivenAbove) {
        return GroupHealth{median, Health::Overdriven};
    }
    if (std::all_of(samples.end() - 1 - std::ssize(samples) / 10, samples.end(),
                    [](const GroupSample& sample) { return sample.gradientNorm == 0; })) {
        return GroupHealth{median, Health::Dead};
    }
    return GroupHealth{median, median < starvedBelow ? Health::Starved : Health::Fine};
}

} // namespace lrlab
