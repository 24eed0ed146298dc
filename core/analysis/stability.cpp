#include "core/analysis/stability.h"

#include <cmath>

namespace lrlab {

double Descent::ceiling(double sharpness) const {
    // How much of the gradient's push reaches a step, once the weight flips its sign at each.
    const double gain =
        nesterov ? (1 + 2 * momentum) / (1 + momentum) : (momentum == 0 ? 1 : 1 - dampening) / (1 + momentum);
    const double push = decoupled ? decay + sharpness * gain : (decay + sharpness) * gain;
    return push <= 0 ? std::numeric_limits<double>::infinity() : 2 / push;
}

const char* Descent::ceilingFormula() const {
    if (momentum == 0) {
        return "2/λ";
    }
    return nesterov ? "(2 + 2β)/((1 + 2β)λ)" : "(2 + 2β)/λ";
}

std::optional<Descent> descentAt(const Plan& plan, Step step) {
    step = std::min(step, plan.timeline.steps - 1);
    const auto settings = [&](std::size_t group) {
        return std::tuple(stageAt(plan.groups[group].stages, step).optimizer,
                          plan.value(group, Channel::Lr, step), plan.value(group, Channel::Momentum, step),
                          plan.value(group, Channel::WeightDecay, step));
    };
    std::optional<std::size_t> first;
    for (std::size_t group = 0; group < plan.groups.size(); ++group) {
        if (plan.groups[group].thawsAt > step) {
            continue;
        }
        if (first && settings(group) != settings(*first)) {
            return std::nullopt;
        }
        first = group;
    }
    if (!first) {
        return std::nullopt;
    }
    const auto [optimizer, rate, momentum, decay] = settings(*first);
    if (optimizer.kind().name != "sgd" || optimizer.whole("interval") != 1) {
        return std::nullopt;
    }
    return Descent{momentum.value_or(0), optimizer.flag("nesterov"), optimizer.number("dampening"),
                   decay.value_or(0), optimizer.flag("decoupled")};
}

RateAndMomentum fastestPair(double lowest, double highest, bool nesterov) {
    if (nesterov) {
        const double root = std::sqrt(3 * highest / lowest + 1);
        return {4 / (3 * highest + lowest), (root - 2) / (root + 2)};
    }
    const double root = std::sqrt(highest / lowest);
    return {4 / std::pow(std::sqrt(highest) + std::sqrt(lowest), 2), std::pow((root - 1) / (root + 1), 2)};
}

} // namespace lrlab
