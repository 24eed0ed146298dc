#pragma once

#include "core/optimizers/rule.h"

namespace lrlab {

/// `torch.optim.Adam` (arXiv:1412.6980): w −= lr·m̂ / (√v̂ + eps), with m and v running means of g and g².
class Adam {
public:
    static const OptimizerKind& kind() {
        static const OptimizerKind kind =
            describe("adam", "Adam", "Scales each weight's step by the size of its recent gradients.", false);
        return kind;
    }

    explicit Adam(const Spec& options) : amsgrad_(options.flag("amsgrad")), eps_(options.number("eps")) {}

    int slots() const { return amsgrad_ ? 3 : 2; }

    Coefficients next(const PerChannel<double>& values, const UpdateCounts& counts) const {
        const double beta1 = values[Channel::Momentum];
        const double beta2 = values[Channel::Beta2];
        const auto updates = static_cast<double>(counts.updates);
        Coefficients k{};
        k[KeepMean] = beta1;
        k[AddMean] = 1 - beta1;
        k[KeepSquare] = beta2;
        k[AddSquare] = 1 - beta2;
        // As in PyTorch, bias is corrected as if the betas had always had their current values.
        k[StepSize] = values[Channel::Lr] / (1 - std::pow(beta1, updates));
        k[RootCorrection] = 1 / std::sqrt(1 - std::pow(beta2, updates));
        k[Epsilon] = eps_;
        return k;
    }

    static Coefficients idle() {
        Coefficients k{};
        k[KeepMean] = k[KeepSquare] = k[Epsilon] = 1;
        return k;
    }

    template <class V, class State, class K>
    void update(V& weight, const V& gradient, State& state, const K& k) const {
        V& mean = state[0];
        V& square = state[1];
        mean *= k[KeepMean];
        mean += gradient * k[AddMean];
        square *= k[KeepSquare];
        square += gradient * gradient * k[AddSquare];
        if (amsgrad_) {
            raiseTo(state[2], square);
        }
        const V root = amsgrad_ ? squareRoot(state[2]) : squareRoot(square);
        weight -= mean * k[StepSize] / (root * k[RootCorrection] + k[Epsilon]);
    }

protected:
    static OptimizerKind describe(const char* name, const char* label, const char* help, bool decoupled) {
        const Field amsgrad =
            flagField("amsgrad", "AMSGrad", "Divides by the largest mean square seen so far.");
        return {{.name = name,
                 .label = label,
                 .help = help,
                 .fields = optimizerFields({epsilonField(), amsgrad}, decoupled)},
                {{0.0, 0.9, 0.999, decoupled ? 0.01 : 0.0}},
                "Adam",
                "AdamW"};
    }

private:
    enum Coefficient : std::uint8_t {
        KeepMean = FirstOwnCoefficient,
        AddMean,
        KeepSquare,
        AddSquare,
        StepSize,
        RootCorrection,
        Epsilon
    };

    bool amsgrad_;
    double eps_;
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
