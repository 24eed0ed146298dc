#pragma once

#include "core/optimizers/rule.h"

namespace lrlab {

/// Lion (arXiv:2302.06675), with timm's defaults.
class Lion {
public:
    static const OptimizerKind& kind() {
        static const OptimizerKind kind{
            {.name = "lion",
             .label = "Lion",
             .help = "Moves every weight by the same amount, in the direction of its momentum.",
             .fields = optimizerFields({cautiousField()}, true)},
            {.rule = {"c ← β₁·m + (1 − β₁)·g", "w ← w − lr·sign(c)", "m ← β₂·m + (1 − β₂)·g"},
             .momentum = {{0.9, "β₁"}},
             .beta2 = {{0.99, "β₂"}},
             .networkRate = 1e-3,
             .surfaceRate = 0.01,
             .lengthPower = 0.45,
             .torchDecoupledClass = "Lion"}};
        return kind;
    }

    static constexpr bool mayBeCautious = true;

    explicit Lion(const Spec&) {}

    static Slots weightSlots() { return {{"mean", "m", 0, true}}; }

    static Coefficients next(const ChannelValues& values, const UpdateCounts&) {
        Coefficients k{};
        k[Rate] = values[Channel::Lr];
        k[FollowMean] = values[Channel::Momentum];
        k[FollowGradient] = 1 - values[Channel::Momentum];
        k[Keep] = values[Channel::Beta2];
        k[Add] = 1 - values[Channel::Beta2];
        return k;
    }

    template <class V, class State, class K>
    void update(V& weight, const V& gradient, State& state, const K& k) const {
        V& mean = state[0];
        weight -= signOf(mean * k[FollowMean] + gradient * k[FollowGradient]) * k[Rate];
        blendIn(mean, k[Keep], gradient, k[Add]);
    }

private:
    enum Coefficient : std::uint8_t { Rate = FirstOwnCoefficient, FollowMean, FollowGradient, Keep, Add };
};

} // namespace lrlab
