#include "core/landscape/axis_optimizer.h"

#include "core/optimizers/cadence.h"
#include "core/optimizers/registry.h"

#include <algorithm>

namespace lrlab {
namespace {

using State = std::array<double, mostSlots>;

Symbols symbolsOf(const Spec& options, const RuleMoment& now) {
    Symbols symbols{
        {"lr", now.values[Channel::Lr]}, {"decay", now.values[Channel::WeightDecay]}, {"t", now.updates}};
    const OptimizerKind::Traits& traits = optimizerKind(options).traits;
    if (traits.momentum) {
        symbols[traits.momentum->symbol] = now.values[Channel::Momentum];
    }
    if (traits.beta2) {
        symbols[traits.beta2->symbol] = now.values[Channel::Beta2];
    }
    for (const auto& [option, symbol] :
         {std::pair("eps", "ε"), std::pair("l1", "λ₁"), std::pair("l2", "λ₂")}) {
        if (options.find(option)) {
            symbols[symbol] = options.number(option);
        }
    }
    return symbols;
}

template <class Rule> class RuleOnAxis final : public AxisOptimizer {
public:
    explicit RuleOnAxis(const Spec& options)
        : options_(options), rule_(options), cadence_(options, needsRate<Rule>) {
        std::ranges::transform(rule_.slots(), state_.begin(), &Slot::initial);
    }

    void update(Step step, const ChannelValues& values, double& weight, double gradient,
                AxisUpdate* told) override {
        const Coefficients k =
            cadence_.next(step, values, [this](const ChannelValues& now, UpdateCounts& counts) {
                return rule_.next(now, counts);
            });
        gradientSum_ += cadence_.averages() ? gradient : 0;
        if (k[Due] == 0) {
            return;
        }
        gradient = cadence_.averages() ? std::exchange(gradientSum_, 0) / k[GradientCount] : gradient;
        if (told) {
            *told = takeApart({values, cadence_.counts.updates, k}, weight, gradient);
        }
        applyRule(rule_, weight, gradient, state_, k);
    }

private:
    AxisUpdate takeApart(const RuleMoment& now, double weight, double gradient) const {
        Symbols symbols = symbolsOf(options_, now);
        symbols.insert({{"w", weight}, {"g", gradient}});
        State forgetful = state_;
        for (std::size_t i = 0; const Slot& slot : rule_.slots()) {
            symbols[slot.symbol] = state_.at(i);
            forgetful.at(i++) *= slot.isMomentum ? 0 : 1;
        }
        const auto reached = [&](State state) {
            double moved = weight;
            applyRule(rule_, moved, gradient, state, now.k);
            return moved;
        };
        const double shrunk = weight * now.k[Shrink];
        AxisUpdate parts{reached(forgetful) - shrunk, reached(state_) - reached(forgetful), shrunk - weight};
        if (const double decayed = gradient + weight * now.k[CoupledDecay]; decayed != 0) {
            parts.rate = -parts.ofGradient / decayed;
        }
        Strings lines = Rule::kind().traits.rule;
        if constexpr (requires { rule_.working(now, symbols); }) {
            lines = rule_.working(now, symbols);
        }
        if (now.values[Channel::WeightDecay] != 0) {
            lines.insert(lines.begin(), decayRule(options_));
        }
        parts.lines = workThrough(lines, std::move(symbols));
        return parts;
    }

    Spec options_;
    Rule rule_;
    Cadence cadence_;
    State state_{};
    double gradientSum_ = 0;
};

} // namespace

std::unique_ptr<AxisOptimizer> makeAxisOptimizer(const Spec& options) {
    std::unique_ptr<AxisOptimizer> made;
    forElementWiseRule(options, [&]<class Rule>() { made = std::make_unique<RuleOnAxis<Rule>>(options); });
    return made;
}

} // namespace lrlab
