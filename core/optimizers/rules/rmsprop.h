#pragma once

#include "core/optimizers/rule.h"

namespace lrlab {

/// `torch.optim.RMSprop`: the gradient over the root of its running mean square, then momentum.
class RmsProp {
public:
    static const OptimizerKind& kind() {
        static const OptimizerKind kind{
            {.name = "rmsprop",
             .label = "RMSprop",
             .help = "Divides the gradient by the root of its running mean square. Beta 2 is its alpha.",
             .fields = optimizerFields(
                 {epsilonField(),
                  flagField("centered", "Centered", "Divides by the gradient's deviation about its mean.")},
                 false)},
            {{0.0, 0.0, 0.99, 0.0}},
            "RMSprop",
            ""};
        return kind;
    }

    explicit RmsProp(const Spec& options)
        : centered_(options.flag("centered")), eps_(options.number("eps")) {}

    int slots() const { return centered_ ? 3 : 2; }

    Coefficients next(const PerChannel<double>& values, const UpdateCounts&) const {
        const double momentum = values[Channel::Momentum];
        Coefficients k = idle();
        k[KeepSquare] = values[Channel::Beta2];
        k[AddSquare] = 1 - values[Channel::Beta2];
        k[Epsilon] = eps_;
        // PyTorch leaves the velocity alone at zero momentum.
        if (momentum == 0) {
            k[DirectStep] = values[Channel::Lr];
        } else {
            k[KeepVelocity] = momentum;
            k[AddVelocity] = 1;
            k[VelocityStep] = values[Channel::Lr];
        }
        return k;
    }

    static Coefficients idle() {
        Coefficients k{};
        k[KeepSquare] = k[KeepVelocity] = k[Epsilon] = 1;
        return k;
    }

    template <class V, class State, class K>
    void update(V& weight, const V& gradient, State& state, const K& k) const {
        V& square = state[0];
        V& velocity = state[1];
        square *= k[KeepSquare];
        square += gradient * gradient * k[AddSquare];
        if (centered_) {
            state[2] *= k[KeepSquare];
            state[2] += gradient * k[AddSquare];
        }
        const V spread = centered_ ? square - state[2] * state[2] : square;
        const V scaled = gradient / (squareRoot(spread) + k[Epsilon]);
        velocity *= k[KeepVelocity];
        velocity += scaled * k[AddVelocity];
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
