#pragma once

#include "core/optimizers/rule.h"

namespace lrlab {

/// What Adam and its relatives share: running means of the gradient and of its square.
class Moments {
public:
    explicit Moments(const Spec& options) : eps_(options.number("eps")) {}

    static Slots weightSlots() { return {{"mean", "m", 0, true}, {"square", "v"}}; }

protected:
    enum Coefficient : std::uint8_t {
        KeepMean = FirstOwnCoefficient,
        AddMean,
        KeepSquare,
        AddSquare,
        StepSize,
        RootCorrection,
        Epsilon,
        GradientStep,
        FirstFreeCoefficient
    };

    static constexpr const char* meanRule = "m ← β₁·m + (1 − β₁)·g";
    static constexpr const char* squareRule = "v ← β₂·v + (1 − β₂)·g²";
    static constexpr const char* meanCorrection = "m′ ← m / (1 − β₁^t)";
    static constexpr const char* squareCorrection = "v′ ← v / (1 − β₂^t)";

    static OptimizerKind::Traits withBetas(OptimizerKind::Traits traits) {
        traits.momentum = {0.9, "β₁"};
        traits.beta2 = {0.999, "β₂"};
        return traits;
    }

    /// Adam's own, which its relatives adjust.
    Coefficients adamCoefficients(const ChannelValues& values, const UpdateCounts& counts) const {
        const double beta1 = values[Channel::Momentum];
        const double beta2 = values[Channel::Beta2];
        Coefficients k{};
        k[KeepMean] = beta1;
        k[AddMean] = 1 - beta1;
        k[KeepSquare] = beta2;
        k[AddSquare] = 1 - beta2;
        // As in PyTorch, bias is corrected as if the betas had always had their current values.
        k[StepSize] = values[Channel::Lr] / (1 - std::pow(beta1, counts.updates));
        k[RootCorrection] = 1 / std::sqrt(1 - std::pow(beta2, counts.updates));
        k[Epsilon] = eps_;
        return k;
    }

    template <class V, class State, class K> static void track(const V& gradient, State& state, const K& k) {
        blendIn(state[0], k[KeepMean], gradient, k[AddMean]);
        blendIn(state[1], k[KeepSquare], gradient * gradient, k[AddSquare]);
    }

    template <class V, class K> static V divisor(const V& square, const K& k) {
        return plusProduct(k[Epsilon], squareRoot(square), k[RootCorrection]);
    }

private:
    double eps_;
};

} // namespace lrlab
