#pragma once

#include "core/base/input_error.h"
#include "core/optimizers/rule.h"

namespace lrlab {

/// `torch.optim.SGD`.
class Sgd {
public:
    static const OptimizerKind& kind() {
        static const OptimizerKind kind{
            {.name = "sgd",
             .label = "SGD",
             .help = "Steps down the gradient, with momentum if it is above 0.",
             .fields = optimizerFields(
                 {flagField("nesterov", "Nesterov", "Looks ahead: steps along g + μ·v in place of v."),
                  numberField("dampening", "Dampening",
                              "The share of each gradient that is kept out of the velocity.", 0,
                              Bounds::between(0, 1))}),
             .check = check},
            {.rule = {"v ← μ·v + g", "w ← w − lr·v"},
             .momentum = {{0, "μ"}},
             .networkRate = 0.3,
             .surfaceRate = 1e-3,
             .lengthPower = 0.11,
             .momentumAddsUp = true,
             .torchClass = "torch.optim.SGD"}};
        return kind;
    }

    explicit Sgd(const Spec& options)
        : nesterov_(options.flag("nesterov")), dampening_(options.number("dampening")) {}

    static Slots weightSlots() { return {{"velocity", "v", 0, true}}; }

    Coefficients next(const ChannelValues& values, const UpdateCounts& counts) const {
        const double lr = values[Channel::Lr];
        const double momentum = values[Channel::Momentum];
        Coefficients k{};
        k[Keep] = 1;
        k[GradientStep] = momentum == 0 || nesterov_ ? lr : 0;
        // PyTorch leaves the velocity alone at zero momentum, and starts it from the undamped gradient.
        if (momentum != 0) {
            k[Keep] = momentum;
            k[Add] = counts.updatesWithMomentum == 1 ? 1 : 1 - dampening_;
            k[VelocityStep] = nesterov_ ? lr * momentum : lr;
        }
        return k;
    }

    Strings working(const RuleMoment& now, Symbols& symbols) const {
        if (now.values[Channel::Momentum] == 0) {
            return {"w ← w − lr·g"};
        }
        symbols["τ"] = dampening_;
        return {now.k[Add] == 1 ? "v ← μ·v + g" : "v ← μ·v + (1 − τ)·g",
                nesterov_ ? "w ← w − lr·(g + μ·v)" : "w ← w − lr·v"};
    }

    template <class V, class State, class K>
    void update(V& weight, const V& gradient, State& state, const K& k) const {
        V& velocity = state[0];
        blendIn(velocity, k[Keep], gradient, k[Add]);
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
