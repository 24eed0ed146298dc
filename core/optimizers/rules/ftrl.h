#pragma once

#include "core/optimizers/rules/penalties.h"

namespace lrlab {

/// TensorFlow's `FtrlOptimizer`: FTRL-Proximal, from McMahan and others' "Ad Click Prediction" (2013).
class Ftrl : public Penalties {
public:
    static const OptimizerKind& kind() {
        static const OptimizerKind kind{
            {.name = "ftrl",
             .label = "FTRL",
             .help = "Follows the regularised leader: solves for each weight from all its gradients. A "
                     "falling rate shrinks the model, so it wants a constant one.",
             .fields = fieldsWith({accumulatorField(0.1, Bounds::atLeast(0)),
                                   numberField("lr_power", "Power",
                                               "p sets how fast steps shrink as s grows; 0 keeps them fixed.",
                                               -0.5, {.high = 0})})},
            {.rule = {"s ← s + g²,  q ← s⁻ᵖ / lr", "z ← z + g − Δq·w", "w ← −cut(z, λ₁) / (q + 2·λ₂)"},
             .networkRate = 0.1,
             .surfaceRate = 0.3,
             .wantsConstantRate = true,
             .torchClass = "Ftrl"}};
        return kind;
    }

    /// It divides by the rate, so a step at rate 0 is passed over.
    static constexpr bool needsRate = true;

    explicit Ftrl(const Spec& options) : Penalties(options), power_(-options.number("lr_power")) {}

    Slots weightSlots() const { return {{"linear", "z"}, squares()}; }

    Coefficients next(const ChannelValues& values, const UpdateCounts&) const {
        Coefficients k = penaltyCoefficients(values);
        k[Power] = power_;
        k[LeastDivisor] = 1e-30;
        return k;
    }

    Strings working(const RuleMoment&, Symbols& symbols) const {
        symbols["p"] = -power_;
        return {"q₀ ← s^(−p) / lr", "s ← s + g²", "q ← s^(−p) / lr", "z ← z + g − (q − q₀)·w",
                "w ← −cut(z, λ₁) / (q + 2·λ₂)"};
    }

    template <class V, class State, class K>
    void update(V& weight, const V& gradient, State& state, const K& k) const {
        V& linear = state[0];
        V& squares = state[1];
        const auto grown = [&] { return power_ == 0.5 ? squareRoot(squares) : powerOf(squares, k[Power]); };
        const V before = grown();
        squares += gradient * gradient;
        const V after = grown();
        linear += gradient - (after - before) / k[Rate] * weight;
        V divisor = after / k[Rate] + k[L2] * 2;
        raiseTo(divisor, k[LeastDivisor]);
        overwrite(weight, -cut(linear, k[L1]) / divisor);
    }

private:
    enum OwnCoefficient : std::uint8_t { Power = FirstFreeCoefficient, LeastDivisor };

    double power_;
};

} // namespace lrlab
