#include "core/analysis/group_health.h"

#include <algorithm>
#include <cmath>

namespace lrlab {

const char* healthWord(Health health) {
    return std::array{"", "starved", "overdriven", "dead"}[static_cast<std::size_t>(health)];
}

double starvedBelow(const RunResult& result) {
    const std::optional<Spec> model = result.plan ? result.plan->project.model : std::nullopt;
    return model && (isScript(model) || model->find("weights")) ? 1e-7 : 5e-4;
}

std::optional<GroupHealth> healthOf(const RunResult& result, std::size_t group) {
    const std::string& name = result.plan->groups[group].name;
    const Series& sampled = result.series(metric::ofGroup(metric::updateRatio, name));
    const Numbers& norms = result.series(metric::ofGroup(metric::gradientNorm, name)).values();
    Numbers ratios;
    for (Step i = 0; i < sampled.size(); ++i) {
        if (!std::isnan(sampled.values()[i]) &&
            result.plan->value(group, Channel::Lr, sampled.stepAt(i)) > 0.0) {
            ratios.push_back(sampled.values()[i]);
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
    if (!norms.empty() && std::all_of(norms.end() - 1 - std::ssize(norms) / 10, norms.end(),
                                      [](double norm) { return norm == 0; })) {
        return GroupHealth{median, Health::Dead};
    }
    // Fewer may all lie in a warm-up.
    constexpr std::size_t enough = 10;
    const bool starves = ratios.size() >= enough && median < starvedBelow(result);
    return GroupHealth{median, starves ? Health::Starved : Health::Fine};
}

} // namespace lrlab
