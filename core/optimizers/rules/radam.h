#pragma once

#include "core/optimizers/rules/moments.h"

namespace lrlab {

/// `torch.optim.RAdam` (arXiv:1908.03265).
class RAdam : public Moments {
public:
    static const OptimizerKind& kind() {
        static const OptimizerKind kind{
            {.name = "radam",
             .label = "RAdam",
             .help = "Adam with a built-in warm-up: r rises to 1 as v gains enough samples to be trusted.",
             .fields = optimizerFields({epsilonField(), cautiousField()})},
            withBetas(
                {.rule = {meanRule, squareRule, "w ← w − lr·r·m′ / (√v′ + ε)", "at first, w ← w − lr·m′"},
                 .networkRate = 0.02,
                 .surfaceRate = 1e-3,
                 // Adam's, and nearly a half more: r grows as √steps, so it holds a short run back.
                 .lengthPower = 0.7,
                 .torchClass = "torch.optim.RAdam"})};
        return kind;
    }

    static constexpr bool mayBeCautious = true;

    using Moments::Moments;

    Coefficients next(const ChannelValues& values, const UpdateCounts& counts) const {
        const double beta2 = values[Channel::Beta2];
        const double faded = std::pow(beta2, counts.updates);
        // How many samples the mean square amounts to, in the end and now.
        const double most = 2 / (1 - beta2) - 1;
        const double samples = most - 2 * counts.updates * faded / (1 - faded);
        Coefficients k = adamCoefficients(values, counts);
        if (samples > 5) {
            const double trust = (samples - 4) * (samples - 2) * most / ((most - 4) * (most - 2) * samples);
            k[StepSize] *= std::sqrt(trust) * std::sqrt(1 - faded);
            k[RootCorrection] = 1;
        } else {
            k[RootCorrection] = 0;
            k[Epsilon] = 1;
        }
        return k;
    }

    static Strings working(const RuleMoment& now, Symbols& symbols) {
        if (now.k[RootCorrection] == 0) {
            return {meanRule, squareRule, meanCorrection, "w ← w − lr·m′"};
        }
        const double adamStep =
            now.values[Channel::Lr] / (1 - std::pow(now.values[Channel::Momentum], now.updates));
        // As in PyTorch, r includes the correction of v.
        symbols["r"] = adamStep == 0 ? 0 : now.k[StepSize] / adamStep;
        return {meanRule, squareRule, meanCorrection, "w ← w − lr·r·m′ / (√v + ε)"};
    }

    template <class V, class State, class K>
    void update(V& weight, const V& gradient, State& state, const K& k) const {
        track(gradient, state, k);
        weight -= state[0] * k[StepSize] / divisor(state[1], k);
    }
};

} // namespace lrlab
