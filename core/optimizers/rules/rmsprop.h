#pragma once

#include "core/optimizers/rule.h"

namespace lrlab {

/// `torch.optim.RMSprop`.
class RmsProp {
public:
    static const OptimizerKind& kind() {
        static const OptimizerKind kind{
            {.name = "rmsprop",
             .label = "RMSprop",
             .help = "Divides the gradient by the root of its running mean square.",
             .fields = optimizerFields(
                 {epsilonField(),
                  flagField("centered", "Centered", "Divides by the gradient's deviation about its mean.")})},
            {.rule = {"s ← α·s + (1 − α)·g²", "v ← μ·v + g / (√s + ε)", "w ← w − lr·v"},
             .momentum = {{0, "μ"}},
             .beta2 = {{0.99, "α"}},
             .networkRate = 4e-3,
             .surfaceRate = 0.01,
             .lengthPower = 0.12,
             .momentumAddsUp = true,
             .torchClass = "torch.optim.RMSprop"}};
        return kind;
    }

    explicit RmsProp(const Spec& options)
        : centered_(options.flag("centered")), eps_(options.number("eps")) {}

    Slots weightSlots() const {
        Slots all{{"square", "s"}, {"velocity", "v", 0, true}};
        if (centered_) {
            all.push_back({"mean", "m"});
        }
        return all;
    }

    Coefficients next(const ChannelValues& values, const UpdateCounts&) const {
        const double momentum = values[Channel::Momentum];
        Coefficients k{};
        k[KeepSquare] = values[Channel::Beta2];
        k[AddSquare] = 1 - values[Channel::Beta2];
        k[Epsilon] = eps_;
        // PyTorch leaves the velocity alone at zero momentum.
        if (momentum == 0) {
            k[KeepVelocity] = 1;
            k[DirectStep] = values[Channel::Lr];
        } else {
            k[KeepVelocity] = momentum;
            k[AddVelocity] = 1;
            k[VelocityStep] = values[Channel::Lr];
        }
        return k;
    }

    Strings working(const RuleMoment& now, Symbols&) const {
        Strings lines{"s ← α·s + (1 − α)·g²"};
        if (centered_) {
            lines.emplace_back("m ← α·m + (1 − α)·g");
        }
        const char* scaled = centered_ ? "g / (√(s − m²) + ε)" : "g / (√s + ε)";
        if (now.values[Channel::Momentum] == 0) {
            lines.push_back(cat("w ← w − lr·", scaled));
        } else {
            lines.insert(lines.end(), {cat("v ← μ·v + ", scaled), "w ← w − lr·v"});
        }
        return lines;
    }

    template <class V, class State, class K>
    void update(V& weight, const V& gradient, State& state, const K& k) const {
        V& square = state[0];
        V& velocity = state[1];
        blendIn(square, k[KeepSquare], gradient * gradient, k[AddSquare]);
        if (centered_) {
            blendIn(state[2], k[KeepSquare], gradient, k[AddSquare]);
        }
        const V spread = centered_ ? square - state[2] * state[2] : square;
        const V scaled = gradient / (squareRoot(spread) + k[Epsilon]);
        blendIn(velocity, k[KeepVelocity], scaled, k[AddVelocity]);
        weight -= scaled * k[DirectStep] + velocity * k[VelocityStep];
    }

private:
    enum Coefficient : std::uint8_t {
        KeepSquare = FirstOwnCoefficient,
        AddSquare,
        Epsilon,
        KeepVelocity,
        AddVelocity,
        DirectStep,
        VelocityStep
    };

    bool centered_;
    double eps_;
};

} // namespace lrlab
