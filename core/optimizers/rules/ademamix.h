#pragma once

#include "core/optimizers/rules/moments.h"

#include <algorithm>

namespace lrlab {

/// "The AdEMAMix Optimizer" (arXiv:2409.03137), with the defaults of `pytorch-optimizer` and the paper's
/// decoupled decay.
class AdEMAMix : public Moments {
public:
    static const OptimizerKind& kind() {
        static const OptimizerKind kind{
            {.name = "ademamix",
             .label = "AdEMAMix",
             .help =
                 "AdamW with a second momentum, n, that remembers thousands of steps. It suits long runs.",
             .fields = optimizerFields(
                 {epsilonField(), numberField("alpha", "α", "How much the slow momentum counts.", 5),
                  numberField("beta3", "β₃", "How much of the slow momentum each update keeps.", 0.9999,
                              Bounds::fraction()),
                  advancedWholeField(
                      "t_alpha_beta3", "Warm-up of α, β₃",
                      "Updates over which α rises from 0 and β₃ from β₁. The paper takes the whole run.", 0,
                      Bounds::between(0, limits::scheduleSteps)),
                  cautiousField()},
                 true)},
            withBetas({.rule = {meanRule, slowRule, squareRule, stepRule},
                       .networkRate = 6e-3,
                       .surfaceRate = 0.1,
                       .lengthPower = 0.3,
                       .torchDecoupledClass = "AdEMAMix"})};
        return kind;
    }

    static constexpr bool mayBeCautious = true;

    explicit AdEMAMix(const Spec& options)
        : Moments(options), alpha_(options.number("alpha")), beta3_(options.number("beta3")),
          warmup_(options.number("t_alpha_beta3")) {}

    static Slots weightSlots() {
        Slots all = Moments::weightSlots();
        all.push_back({"slow_mean", "n", 0, true});
        return all;
    }

    Coefficients next(const ChannelValues& values, const UpdateCounts& counts) const {
        Coefficients k = adamCoefficients(values, counts);
        const double share = counts.updates < warmup_ ? counts.updates / warmup_ : 1;
        // The half-life grows evenly.
        const double rising = std::exp(1 / std::lerp(1 / std::log(k[KeepMean]), 1 / std::log(beta3_), share));
        k[KeepSlow] = share < 1 ? std::min(rising, beta3_) : beta3_;
        k[AddSlow] = 1 - k[KeepSlow];
        k[Alpha] = share * alpha_;
        k[SlowStep] = values[Channel::Lr] * k[Alpha];
        return k;
    }

    static Strings working(const RuleMoment& now, Symbols& symbols) {
        symbols["α"] = now.k[Alpha];
        symbols["β₃"] = now.k[KeepSlow];
        return {meanRule, slowRule, squareRule, meanCorrection, squareCorrection, stepRule};
    }

    template <class V, class State, class K>
    void update(V& weight, const V& gradient, State& state, const K& k) const {
        track(gradient, state, k);
        blendIn(state[2], k[KeepSlow], gradient, k[AddSlow]);
        weight -= plusProduct(state[0] * k[StepSize], state[2], k[SlowStep]) / divisor(state[1], k);
    }

private:
    enum OwnCoefficient : std::uint8_t { KeepSlow = FirstFreeCoefficient, AddSlow, Alpha, SlowStep };

    static constexpr const char* slowRule = "n ← β₃·n + (1 − β₃)·g";
    static constexpr const char* stepRule = "w ← w − lr·(m′ + α·n) / (√v′ + ε)";

    double alpha_;
    double beta3_;
    double warmup_;
};

} // namespace lrlab
