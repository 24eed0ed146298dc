#pragma once

#include "core/optimizers/rules/moments.h"

namespace lrlab {

/// `torch.optim.NAdam`, from Dozat's "Incorporating Nesterov Momentum into Adam" (2016).
class NAdam : public Moments {
public:
    static const OptimizerKind& kind() {
        static const OptimizerKind kind{
            {.name = "nadam",
             .label = "NAdam",
             .help = "Adam with Nesterov's look ahead, and a momentum that warms up by itself.",
             .fields = optimizerFields({epsilonField(),
                                        numberField("momentum_decay", "Warm-up",
                                                    "How fast μ rises from half of β₁ to all of it.", 4e-3),
                                        cautiousField()})},
            withBetas({.rule = {meanRule, squareRule, "n ← μ·m′ + (1 − μ)·g′", "w ← w − lr·n / (√v′ + ε)"},
                       .networkRate = 6e-3,
                       .surfaceRate = 0.05,
                       .lengthPower = 0.25,
                       .torchClass = "torch.optim.NAdam"})};
        return kind;
    }

    static constexpr bool mayBeCautious = true;

    explicit NAdam(const Spec& options) : Moments(options), warming_(options.number("momentum_decay")) {}

    Coefficients next(const ChannelValues& values, UpdateCounts& counts) const {
        const auto momentumAt = [&](double update) {
            return values[Channel::Momentum] * (1 - 0.5 * std::pow(0.96, update * warming_));
        };
        const double now = momentumAt(counts.updates);
        const double ahead = momentumAt(counts.updates + 1);
        counts.momentumProduct *= now;
        Coefficients k = adamCoefficients(values, counts);
        k[GradientStep] = values[Channel::Lr] * (1 - now) / (1 - counts.momentumProduct);
        k[StepSize] = values[Channel::Lr] * ahead / (1 - counts.momentumProduct * ahead);
        return k;
    }

    static Strings working(const RuleMoment& now, Symbols& symbols) {
        const double lr = now.values[Channel::Lr];
        // The shares that its warming momentum and the corrections for bias come to.
        symbols["a"] = lr == 0 ? 0 : now.k[StepSize] / lr;
        symbols["b"] = lr == 0 ? 0 : now.k[GradientStep] / lr;
        return {meanRule, squareRule, squareCorrection, "n ← a·m + b·g", "w ← w − lr·n / (√v′ + ε)"};
    }

    template <class V, class State, class K>
    void update(V& weight, const V& gradient, State& state, const K& k) const {
        track(gradient, state, k);
        weight -= (gradient * k[GradientStep] + state[0] * k[StepSize]) / divisor(state[1], k);
    }

private:
    double warming_;
};

} // namespace lrlab
