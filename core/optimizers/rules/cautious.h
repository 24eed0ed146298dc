#pragma once

#include "core/optimizers/rule.h"

#include <algorithm>

namespace lrlab {

/// "Cautious Optimizers" (arXiv:2411.16085), scaled as timm does it. It suits a rule whose step does not
/// depend on the weight, which says so with `mayBeCautious`.
template <class Rule> class Cautious : public Rule {
public:
    explicit Cautious(const Spec& options) : Rule(options), stepSlot_(std::ssize(Rule::weightSlots())) {}

    Slots weightSlots() const {
        Slots all = Rule::weightSlots();
        all.emplace_back();
        return all;
    }

    Strings working(const RuleMoment& now, Symbols& symbols) const {
        Strings lines = Rule::kind().traits.rule;
        if constexpr (requires(const Rule rule) { rule.working(now, symbols); }) {
            lines = Rule::working(now, symbols);
        }
        constexpr std::string_view move = "w ← w − ";
        std::string& line =
            *std::ranges::find_if(lines, [&](const auto& one) { return one.starts_with(move); });
        line = "Δ ← " + line.substr(move.size());
        lines.emplace_back("w ← w − Δ·(Δ·g > 0)");
        return lines;
    }

    template <class V, class State, class K>
    Terms<V> ownTerms(const V&, const V& gradient, State& state, const K& k) const {
        V step = zerosLike(gradient);
        Rule::update(step, gradient, state, k);
        const V descends = isPositive(-step * gradient);
        overwrite(state[stepSlot_], step * descends);
        return {descends, zerosLike(descends)};
    }

    template <class V, class K> static void afterOwnSums(const Terms<V>& sums, double size, K& k) {
        k[boost] = 1 / noLessThan(sums[0] / size, 1e-3);
    }

    template <class V, class State, class K>
    void update(V& weight, const V&, State& state, const K& k) const {
        weight += state[stepSlot_] * k[boost];
    }

private:
    static constexpr std::size_t boost = mostCoefficients - 1;

    std::int64_t stepSlot_;
};

} // namespace lrlab
