#pragma once

#include "core/optimizers/rule.h"

namespace lrlab {

/// `torch.optim.Adadelta` (arXiv:1212.5701).
class Adadelta {
public:
    static const OptimizerKind& kind() {
        static const OptimizerKind kind{
            {.name = "adadelta",
             .label = "Adadelta",
             .help = "Scales the gradient by the size of recent steps over that of recent gradients.",
             .fields = optimizerFields({epsilonField(1e-6)})},
            {.rule = {"s ← ρ·s + (1 − ρ)·g²", "d ← g·√(u + ε) / √(s + ε)", "u ← ρ·u + (1 − ρ)·d²",
                      "w ← w − lr·d"},
             .beta2 = {{0.9, "ρ"}},
             .networkRate = 2,
             .surfaceRate = 2,
             .lengthPower = 0.11,
             .torchClass = "torch.optim.Adadelta"}};
        return kind;
    }

    explicit Adadelta(const Spec& options) : eps_(options.number("eps")) {}

    static Slots weightSlots() { return {{"square", "s"}, {"step_square", "u"}}; }

    Coefficients next(const ChannelValues& values, const UpdateCounts&) const {
        Coefficients k{};
        k[Rate] = values[Channel::Lr];
        k[Keep] = values[Channel::Beta2];
        k[Add] = 1 - values[Channel::Beta2];
        k[Epsilon] = eps_;
        return k;
    }

    template <class V, class State, class K>
    void update(V& weight, const V& gradient, State& state, const K& k) const {
        V& square = state[0];
        V& stepSquare = state[1];
        blendIn(square, k[Keep], gradient * gradient, k[Add]);
        const V step = squareRoot(stepSquare + k[Epsilon]) / squareRoot(square + k[Epsilon]) * gradient;
        blendIn(stepSquare, k[Keep], step * step, k[Add]);
        weight -= step * k[Rate];
    }

private:
    enum Coefficient : std::uint8_t { Rate = FirstOwnCoefficient, Keep, Add, Epsilon };

    double eps_;
};

} // namespace lrlab
