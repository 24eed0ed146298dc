#pragma once

#include "core/optimizers/rule.h"

namespace lrlab {

inline Field accumulatorField(double fallback, Bounds bounds) {
    return numberField("initial_accumulator_value", "First sum",
                       "Where s starts. A larger one makes the first steps shorter.", fallback, bounds);
}

/// `torch.optim.Adagrad`, by Duchi, Hazan and Singer (2011).
class Adagrad {
public:
    static const OptimizerKind& kind() {
        static const OptimizerKind kind{
            {.name = "adagrad",
             .label = "Adagrad",
             .help = "Divides by the root of all squared gradients so far, so its steps keep shrinking.",
             .fields = optimizerFields({epsilonField(1e-10), accumulatorField(0, Bounds::atLeast(0))})},
            {.rule = {"s ← s + g²", "w ← w − lr·g / (√s + ε)"},
             .networkRate = 0.05,
             .surfaceRate = 0.3,
             .torchClass = "torch.optim.Adagrad"}};
        return kind;
    }

    explicit Adagrad(const Spec& options)
        : eps_(options.number("eps")), firstSum_(options.number("initial_accumulator_value")) {}

    Slots weightSlots() const { return {{"squares", "s", firstSum_}}; }

    Coefficients next(const ChannelValues& values, const UpdateCounts&) const {
        Coefficients k{};
        k[Rate] = values[Channel::Lr];
        k[Epsilon] = eps_;
        return k;
    }

    template <class V, class State, class K>
    void update(V& weight, const V& gradient, State& state, const K& k) const {
        state[0] += gradient * gradient;
        weight -= gradient * k[Rate] / (squareRoot(state[0]) + k[Epsilon]);
    }

private:
    enum Coefficient : std::uint8_t { Rate = FirstOwnCoefficient, Epsilon };

    double eps_;
    double firstSum_;
};

} // namespace lrlab
