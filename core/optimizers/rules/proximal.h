#pragma once

#include "core/optimizers/rules/penalties.h"

namespace lrlab {

/// TensorFlow's `ProximalGradientDescentOptimizer`, after Duchi and Singer's forward-backward splitting
/// (2009).
class ProximalSgd : public Penalties {
public:
    static const OptimizerKind& kind() {
        static const OptimizerKind kind{
            {.name = "proximal_sgd",
             .label = "Proximal SGD",
             .help = "A gradient step, then a pull toward 0 that makes small weights exactly 0.",
             .fields = fieldsWith({})},
            {.rule = {"w ← cut(w − lr·g, lr·λ₁)", "w ← w / (1 + lr·λ₂)"},
             .networkRate = 0.3,
             .surfaceRate = 1e-3,
             .lengthPower = 0.11,
             .torchClass = "ProximalSGD"}};
        return kind;
    }

    using Penalties::Penalties;

    static Slots weightSlots() { return {}; }

    Coefficients next(const ChannelValues& values, const UpdateCounts&) const {
        return penaltyCoefficients(values);
    }

    template <class V, class State, class K>
    void update(V& weight, const V& gradient, State&, const K& k) const {
        stepAt(k[Rate], weight, gradient, k);
    }

protected:
    template <class V, class K> static void stepAt(const V& rate, V& weight, const V& gradient, const K& k) {
        overwrite(weight, cut(weight - gradient * rate, rate * k[L1]) / (rate * k[L2] + 1));
    }
};

/// TensorFlow's `ProximalAdagradOptimizer`.
class ProximalAdagrad : public ProximalSgd {
public:
    static const OptimizerKind& kind() {
        static const OptimizerKind kind{
            {.name = "proximal_adagrad",
             .label = "Proximal Adagrad",
             .help = "Proximal SGD with Adagrad's rate for each weight.",
             .fields = fieldsWith({accumulatorField(0.1, Bounds::above(0))})},
            {.rule = {"s ← s + g²,  r ← lr / √s", "w ← cut(w − r·g, r·λ₁)", "w ← w / (1 + r·λ₂)"},
             .networkRate = 0.1,
             .surfaceRate = 0.3,
             .torchClass = "ProximalAdagrad"}};
        return kind;
    }

    using ProximalSgd::ProximalSgd;

    Slots weightSlots() const { return {squares()}; }

    static Strings working(const RuleMoment&, Symbols&) {
        return {"s ← s + g²", "r ← lr / √s", "w ← cut(w − r·g, r·λ₁) / (1 + r·λ₂)"};
    }

    template <class V, class State, class K>
    void update(V& weight, const V& gradient, State& state, const K& k) const {
        state[0] += gradient * gradient;
        stepAt(k[Rate] / squareRoot(state[0]), weight, gradient, k);
    }
};

} // namespace lrlab
