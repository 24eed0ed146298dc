#pragma once

#include "core/optimizers/rules/penalties.h"

namespace lrlab {

/// TensorFlow's `AdagradDAOptimizer`: the dual averaging form of Duchi, Hazan and Singer's Adagrad (2011).
class AdagradDa : public Penalties {
public:
    static const OptimizerKind& kind() {
        static const OptimizerKind kind{
            {.name = "adagrad_da",
             .label = "Adagrad DA",
             .help = "Sets each weight from the sum of its gradients. It forgets the first weights, and "
                     "a falling rate shrinks the model, so it wants a constant one.",
             .fields = fieldsWith({accumulatorField(0.1, Bounds::above(0))})},
            {.rule = {"z ← z + g,  s ← s + g²", "w ← −lr·cut(z, t·λ₁)", "w ← w / (√s + lr·t·λ₂)"},
             .networkRate = 0.1,
             .surfaceRate = 0.3,
             .wantsConstantRate = true,
             .torchClass = "AdagradDA"}};
        return kind;
    }

    using Penalties::Penalties;

    Slots weightSlots() const { return {{"sum", "z"}, squares()}; }

    Coefficients next(const ChannelValues& values, const UpdateCounts& counts) const {
        return penaltyCoefficients(values, counts.updates);
    }

    static Strings working(const RuleMoment&, Symbols&) {
        return {"z ← z + g", "s ← s + g²", "w ← −lr·cut(z, t·λ₁) / (√s + lr·t·λ₂)"};
    }

    template <class V, class State, class K>
    void update(V& weight, const V& gradient, State& state, const K& k) const {
        state[0] += gradient;
        state[1] += gradient * gradient;
        overwrite(weight, -cut(state[0], k[L1]) * k[Rate] / (squareRoot(state[1]) + k[L2] * k[Rate]));
    }
};

} // namespace lrlab
