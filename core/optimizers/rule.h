#pragma once

#include "core/data/data_source.h"
#include "core/optimizers/arithmetic.h"
#include "core/optimizers/optimizer_kind.h"

// An update rule is a type with:
//   static const OptimizerKind& kind();
//   explicit Rule(const Spec& options);
//   Coefficients next(values, counts);        on the host: everything that depends on the step
//   Slots weightSlots() const;                the state that it keeps for each weight
//   void update(weight, gradient, state, k) const;
//   Strings working(moment, symbols) const;   optional: its lines at one step, if `traits.rule` is not exact
// `update` is generic over its value type, so floats, doubles and device tensors share it. It never sees the
// step, so a recorded device program can replay it.
//
// A rule that needs sums adds a pass before `update`, or both of them in this order. A pass may change the
// state, and what follows it may change `k`:
//   Terms pooledTerms(weight, gradient, state, k), afterPooling(sums, k)   over all groups of its kind
//   Terms ownTerms(weight, gradient, state, k), afterOwnSums(sums, size, k)   over each parameter
// One that treats parameters of two or more dimensions as a whole has, for those:
//   Slots matrixSlots(shape), updateMatrix(weight, gradient, state, k)
// A second-order method has none of these, but a file in core/optimizers/methods.
namespace lrlab {

/// Those that all rules share; a rule's own start at `FirstOwnCoefficient`.
enum SharedCoefficient : std::uint8_t {
    Due,
    GradientCount,
    CoupledDecay,
    Shrink,
    /// The decoupled decay, in place of `Shrink`, for a kind that has an `ownDecay`.
    OwnDecay,
    /// For a kind that `findsOwnRate`, these two stay from one update to the next. They start at
    /// `firstEstimate()`.
    RateEstimate,
    LargestEstimate,
    FirstOwnCoefficient
};

inline constexpr std::size_t mostCoefficients = 20;

using Coefficients = std::array<double, mostCoefficients>;
using ChannelValues = PerChannel<double>;
template <class V> using Terms = std::array<V, 2>;

struct Slot {
    enum class Start : std::uint8_t { Initial, Weights, Identity };

    /// Its name in a checkpoint; empty for one that holds nothing between updates.
    std::string name;
    /// Its letter in the update rule.
    std::string symbol;
    double initial = 0;
    /// It carries earlier gradients into the step.
    bool isMomentum = false;
    Start start = Start::Initial;
    /// It is validated and saved in place of the weights.
    bool isResult = false;
    /// Empty for the parameter's own.
    Shape shape;
};

using Slots = std::vector<Slot>;

/// What an optimizer has done so far.
struct UpdateCounts {
    /// With the one that is being prepared.
    double updates = 0;
    double updatesWithMomentum = 0;
    double gradientsSinceUpdate = 0;
    /// NAdam's product of its momenta.
    double momentumProduct = 1;
    /// For a rule whose result is an average of its steps.
    double highestRate = 0;
    double weightOfSteps = 0;
};

/// The numbers that the letters of an update rule stand for.
using Symbols = std::map<std::string, double>;

/// One update, for a rule that is asked for its lines.
struct RuleMoment {
    ChannelValues values;
    double updates = 0;
    Coefficients k{};
};

/// True for a rule that cannot update at rate 0.
template <class Rule> inline constexpr bool needsRate = requires { Rule::needsRate; };
/// True for one whose `updateMatrix` branches on `k`, and so cannot be recorded.
template <class Rule> inline constexpr bool branches = requires { Rule::branches; };

template <class Rule>
concept WeightRule = requires(const Rule rule) { rule.weightSlots(); };
template <class Rule>
concept MatrixRule = requires(const Rule rule) { rule.matrixSlots(Shape()); };
template <class Rule>
concept PoolingRule = requires(const Rule rule, Coefficients k) { rule.afterPooling(Terms<double>(), k); };
template <class Rule>
concept SummingRule =
    requires(const Rule rule, Coefficients k) { rule.afterOwnSums(Terms<double>(), 1.0, k); };

template <class Rule> double firstEstimateOf(const Rule& rule) {
    if constexpr (requires { rule.firstEstimate(); }) {
        return rule.firstEstimate();
    } else {
        return 0;
    }
}

/// The gradient as every pass sees it.
template <class V, class K> V withCoupledDecay(const V& gradient, const V& weight, const K& k) {
    return plusProduct(gradient, weight, k[CoupledDecay]);
}

/// Applies decay and then the rule.
template <class Rule, class V, class State, class K>
void applyRule(const Rule& rule, V& weight, const V& gradient, State& state, const K& k) {
    const V decayed = withCoupledDecay(gradient, weight, k);
    weight *= k[Shrink];
    rule.update(weight, decayed, state, k);
}

} // namespace lrlab
