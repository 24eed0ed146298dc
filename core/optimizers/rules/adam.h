#pragma once

#include "core/optimizers/rules/moments.h"

namespace lrlab {

/// `torch.optim.Adam` (arXiv:1412.6980).
class Adam : public Moments {
public:
    static const OptimizerKind& kind() {
        static const OptimizerKind kind =
            describe("adam", "Adam", "Scales each weight's step by the size of its recent gradients.", false);
        return kind;
    }

    static constexpr bool mayBeCautious = true;

    explicit Adam(const Spec& options) : Moments(options), amsgrad_(options.flag("amsgrad")) {}

    Slots weightSlots() const {
        Slots all = Moments::weightSlots();
        if (amsgrad_) {
            all.push_back({"largest_square", "u"});
        }
        return all;
    }

    Coefficients next(const ChannelValues& values, const UpdateCounts& counts) const {
        return adamCoefficients(values, counts);
    }

    Strings working(const RuleMoment&, Symbols&) const {
        Strings lines{meanRule, squareRule, meanCorrection, squareCorrection, "w ← w − lr·m′ / (√v′ + ε)"};
        if (amsgrad_) {
            lines[3] = "v′ ← max(u, v) / (1 − β₂^t)";
        }
        return lines;
    }

    template <class V, class State, class K>
    void update(V& weight, const V& gradient, State& state, const K& k) const {
        track(gradient, state, k);
        if (amsgrad_) {
            raiseTo(state[2], state[1]);
        }
        weight -= state[0] * k[StepSize] / (amsgrad_ ? divisor(state[2], k) : divisor(state[1], k));
    }

protected:
    static OptimizerKind describe(const char* name, const char* label, const char* help, bool decoupled) {
        const Field amsgrad = flagField("amsgrad", "AMSGrad", "Divides by the largest v seen so far.");
        return {{.name = name,
                 .label = label,
                 .help = help,
                 .fields = optimizerFields({epsilonField(), amsgrad, cautiousField()}, decoupled)},
                withBetas({.rule = {meanRule, squareRule, "w ← w − lr·m′ / (√v′ + ε)"},
                           .decay = decoupled ? 0.01 : 0.0,
                           .networkRate = 6e-3,
                           .surfaceRate = 0.1,
                           .lengthPower = 0.25,
                           .torchClass = "torch.optim.Adam",
                           .torchDecoupledClass = "torch.optim.AdamW"})};
    }

private:
    bool amsgrad_;
};

/// Adam with decoupled weight decay (arXiv:1711.05101).
class AdamW : public Adam {
public:
    using Adam::Adam;

    static const OptimizerKind& kind() {
        static const OptimizerKind kind =
            describe("adamw", "AdamW", "Adam, with weight decay applied to the weights directly.", true);
        return kind;
    }
};

} // namespace lrlab
