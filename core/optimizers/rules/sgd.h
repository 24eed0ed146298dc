#pragma once

#include "core/base/input_error.h"
#include "core/optimizers/rule.h"

namespace lrlab {

/// `torch.optim.SGD`: v = m·v + (1 − dampening)·g, then w −= lr·v, or lr·(g + m·v) with Nesterov.
class Sgd {
public:
    static const OptimizerKind& kind() {
        static const OptimizerKind kind{
            {.name = "sgd",
             .label = "SGD",
             .help = "Steps down the gradient, with momentum if it is above 0.",
             .fields = optimizerFields(
                 {flagField("nesterov", "Nesterov", "Looks one step ahead along the velocity."),
                  {.name = "dampening",
                   .label = "Dampening",
                   .help = "The share of each gradient that is kept out of the velocity.",
                   .fallback = 0.0,
                   .bounds = Bounds::between(0, 1),
                   .advanced = true}},
                 false),
             .check = check},
            {{0.0, 0.0, std::nullopt, 0.0}},
            "SGD",
            ""};
        return kind;
    }

    explicit Sgd(const Spec& options)
        : nesterov_(options.flag("nesterov")), dampening_(options.number("dampening")) {}

    static int slots() { return 1; }

    Coefficients next(const PerChannel<double>& values, const UpdateCounts& counts) const {
        const double lr = values[Channel::Lr];
        const double momentum = values[Channel::Momentum];
        Coefficients k = idle();
        k[GradientStep] = momentum == 0 || nesterov_ ? lr : 0;
        // PyTorch leaves the velocity alone at zero momentum, and starts it from the undamped gradient.
        if (momentum != 0) {
            k[Keep] = momentum;
            k[Add] = counts.updatesWithMomentum == 1 ? 1 : 1 - dampening_;
            k[VelocityStep] = nesterov_ ? lr * momentum : lr;
        }
        return k;
    }

    static Coefficients idle() {
        Coefficients k{};
        k[Keep] = 1;
        return k;
    }

    template <class V, class State, class K>
    void update(V& weight, const V& gradient, State& state, const K& k) const {
        V& velocity = state[0];
        velocity *= k[Keep];
        velocity += gradient * k[Add];
        weight -= gradient * k[GradientStep] + velocity * k[VelocityStep];
    }

private:
    enum Coefficient : std::uint8_t { Keep = FirstOwnCoefficient, Add, GradientStep, VelocityStep };

    static void check(const Spec& options) {
        if (options.flag("nesterov") && options.number("dampening") != 0) {
            throw InputError("dampening",
                             cat("expected 0 with Nesterov momentum, got ", options.number("dampening")));
        }
    }

    bool nesterov_;
    double dampening_;
};

} // namespace lrlab
