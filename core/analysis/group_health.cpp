#include "core/analysis/group_health.h"

#include <algorithm>
#include <cmath>

namespace lrlab {

const char* healthWord(Health health) {
    return std::array{"", "starved", "overdriven", "dead"}[static_cast<std::size_t>(health)];
}

std::optional<GroupHealth> healthOf(const RunResult& result, std::string_view group) {
    Numbers ratios = result.series(metric::ofGroup(metric::updateRatio, group)).values();
    const Numbers& norms = result.series(metric::ofGroup(metric::gradientNorm, group)).values();
    std::erase_if(ratios, [](double ratio) { return std::isnan(ratio); });
    if (ratios.empty()) {
        return std::nullopt;
    }
    std::ranges::sort(ratios);
    const double median = ratios[ratios.size() / 2];
    // A high rate soon kills ReLUs or inflates the weights, so the median alone would miss it.
    if (ratios[(ratios.size() - 1) * 9 / 10] > overdrivenAbove) {
        return GroupHealth{median, Health::Overdriven};
    }
    if (!norms.empty() && std::all_of(norms.end() - 1 - std::ssize(norms) / 10, norms.end(),
                                      [](double norm) { return norm == 0; })) {
        return GroupHealth{median, Health::Dead};
    }
    return GroupHealth{median, median < starvedBelow ? Health::Starved : Health::Fine};
}

} // namespace lrlab
