#pragma once

#include "core/optimizers/rules/moments.h"

namespace lrlab {

/// `torch.optim.Adamax` (arXiv:1412.6980, section 7).
class Adamax : public Moments {
public:
    static const OptimizerKind& kind() {
        static const OptimizerKind kind{
            {.name = "adamax",
             .label = "Adamax",
             .help = "Adam, scaled by the largest recent gradient in place of their mean square.",
             .fields = optimizerFields({epsilonField(), cautiousField()})},
            withBetas({.rule = {meanRule, "u ← max(β₂·u, |g| + ε)", "w ← w − lr·m′ / u"},
                       .networkRate = 0.02,
                       .surfaceRate = 0.1,
                       .lengthPower = 0.25,
                       .torchClass = "torch.optim.Adamax"})};
        return kind;
    }

    static constexpr bool mayBeCautious = true;

    using Moments::Moments;

    static Slots weightSlots() { return {{"mean", "m", 0, true}, {"largest", "u"}}; }

    Coefficients next(const ChannelValues& values, const UpdateCounts& counts) const {
        return adamCoefficients(values, counts);
    }

    static Strings working(const RuleMoment&, Symbols&) {
        return {meanRule, "u ← max(β₂·u, |g| + ε)", meanCorrection, "w ← w − lr·m′ / u"};
    }

    template <class V, class State, class K>
    void update(V& weight, const V& gradient, State& state, const K& k) const {
        V& largest = state[1];
        blendIn(state[0], k[KeepMean], gradient, k[AddMean]);
        largest *= k[KeepSquare];
        raiseTo(largest, magnitude(gradient) + k[Epsilon]);
        weight -= state[0] * k[StepSize] / largest;
    }
};

} // namespace lrlab
