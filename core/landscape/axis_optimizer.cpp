#include "core/landscape/axis_optimizer.h"

#include "core/optimizers/cadence.h"
#include "core/optimizers/registry.h"

#include <algorithm>

namespace lrlab {
namespace {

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
    RuleOnAxis(const Spec& options, double weight)
        : options_(options), rule_(options), cadence_(options, needsRate<Rule>), slots_(rule_.weightSlots()) {
        for (const Slot& slot : slots_) {
            state_.push_back(slot.start == Slot::Start::Weights ? weight : slot.initial);
        }
        estimates.fill(firstEstimateOf(rule_));
    }

    void begin(Step step, const ChannelValues& values, double weight, double gradient,
               Terms<double>& pooled) override {
        now_.values = values;
        Coefficients& k = now_.k =
            cadence_.next(step, values, [this](const ChannelValues& now, UpdateCounts& counts) {
                return rule_.next(now, counts);
            });
        gradientSum_ += cadence_.averages() ? gradient : 0;
        if (k[Due] == 0) {
            return;
        }
        now_.updates = cadence_.counts.updates;
        gradient_ = cadence_.averages() ? std::exchange(gradientSum_, 0) / k[GradientCount] : gradient;
        std::ranges::copy(estimates, &k[RateEstimate]);
        if constexpr (PoolingRule<Rule>) {
            const Terms<double> own =
                rule_.pooledTerms(weight, withCoupledDecay(gradient_, weight, k), state_, k);
            pooled = {pooled[0] + own[0], pooled[1] + own[1]};
        }
    }

    void finish(double& weight, const Terms<double>& pooled, AxisUpdate* told) override {
        if (now_.k[Due] == 0) {
            return;
        }
        if constexpr (PoolingRule<Rule>) {
            rule_.afterPooling(pooled, now_.k);
            estimates = {now_.k[RateEstimate], now_.k[LargestEstimate]};
        }
        if (told) {
            *told = takeApart(weight);
        }
        weight = moved(weight, state_, now_.k);
    }

    std::optional<double> result() const override {
        const auto found = std::ranges::find(slots_, true, &Slot::isResult);
        return found == slots_.end() ? std::nullopt : std::optional(state_[found - slots_.begin()]);
    }

private:
    /// It changes `state` and `k` as the update does.
    double moved(double weight, Numbers& state, Coefficients& k) const {
        if constexpr (SummingRule<Rule>) {
            rule_.afterOwnSums(rule_.ownTerms(weight, withCoupledDecay(gradient_, weight, k), state, k), 1,
                               k);
        }
        applyRule(rule_, weight, gradient_, state, k);
        return weight;
    }

    AxisUpdate takeApart(double weight) const {
        Symbols symbols = symbolsOf(options_, now_);
        symbols.insert({{"w", weight}, {"g", gradient_}});
        Numbers forgetful = state_;
        for (std::size_t i = 0; i < slots_.size(); ++i) {
            if (!slots_[i].symbol.empty()) {
                symbols[slots_[i].symbol] = state_[i];
            }
            if (slots_[i].isMomentum) {
                forgetful[i] = slots_[i].start == Slot::Start::Weights ? weight : 0;
            }
        }
        Coefficients undecayed = now_.k;
        undecayed[Shrink] = 1;
        undecayed[OwnDecay] = 0;
        const auto reached = [&](Numbers state, Coefficients k) { return moved(weight, state, k); };
        RuleMoment whole = now_;
        Numbers after = state_;
        const double end = moved(weight, after, whole.k);
        AxisUpdate parts{.ofGradient = reached(forgetful, undecayed) - weight,
                         .ofMomentum = reached(state_, undecayed) - reached(forgetful, undecayed),
                         .ofDecay = end - reached(state_, undecayed)};
        if (const double decayed = withCoupledDecay(gradient_, weight, now_.k); decayed != 0) {
            parts.rate = -parts.ofGradient / decayed;
        }
        Strings lines = Rule::kind().traits.rule;
        if constexpr (requires { rule_.working(whole, symbols); }) {
            lines = rule_.working(whole, symbols);
        }
        if (now_.values[Channel::WeightDecay] != 0 && !decaysItself(options_)) {
            lines.insert(lines.begin(), decayRule(options_));
        }
        parts.lines = workThrough(lines, std::move(symbols));
        return parts;
    }

    Spec options_;
    Rule rule_;
    Cadence cadence_;
    Slots slots_;
    Numbers state_;
    double gradientSum_ = 0;
    /// Of the update in hand.
    RuleMoment now_;
    double gradient_ = 0;
};

} // namespace

std::unique_ptr<AxisOptimizer> makeAxisOptimizer(const Spec& options, double weight) {
    std::unique_ptr<AxisOptimizer> made;
    forRuleOf(options, [&]<class Rule>() {
        if constexpr (WeightRule<Rule>) {
            made = std::make_unique<RuleOnAxis<Rule>>(options, weight);
        }
    });
    return made;
}

} // namespace lrlab
