#pragma once

#include "core/optimizers/optimizer_kind.h"

#include <cmath>

// An element-wise update rule is a type with:
//   static const OptimizerKind& kind();
//   explicit Rule(const Spec& options);
//   Slots slots() const;                   the state that it keeps for each weight
//   Coefficients next(values, counts);     on the host: everything that depends on the step
//   void update(weight, gradient, state, k) const;
//   Strings working(moment, symbols) const;   optional: its lines at one step, where `traits.rule` is not
//   exact
// `update` is generic over its value type, so packs of floats, doubles and device tensors share it. It
// never sees the step, so a recorded device program can replay it.
//
// An optimizer that looks at more than one weight at a time has no `update` here, but a file in
// core/optimizers/methods or, for matrices, in core/engine/optimizers.
namespace lrlab {

/// Those that all rules share; a rule's own start at `FirstOwnCoefficient`.
enum SharedCoefficient : std::uint8_t { Due, GradientCount, CoupledDecay, Shrink, FirstOwnCoefficient };

inline constexpr std::size_t mostCoefficients = 12;
/// With the one that `average` adds.
inline constexpr std::size_t mostSlots = 4;

using Coefficients = std::array<double, mostCoefficients>;
using ChannelValues = PerChannel<double>;

struct Slot {
    /// Its name in a checkpoint.
    std::string name;
    /// Its letter in the update rule.
    std::string symbol;
    double initial = 0;
    /// It carries earlier gradients into the step.
    bool isMomentum = false;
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

/// `base` + `value`·`factor`, which for tensors is one kernel.
template <class V> V plusProduct(const V& base, const V& value, const V& factor) {
    if constexpr (std::is_floating_point_v<V>) {
        return base + value * factor;
    } else {
        return base.addcmul(value, factor);
    }
}

/// Applies decay and then the rule.
template <class Rule, class V, class State, class K>
void applyRule(const Rule& rule, V& weight, const V& gradient, State& state, const K& k) {
    const V decayed = plusProduct(gradient, weight, k[CoupledDecay]);
    weight *= k[Shrink];
    rule.update(weight, decayed, state, k);
}

template <class V> V squareRoot(const V& value) {
    if constexpr (std::is_floating_point_v<V>) {
        return std::sqrt(value);
    } else {
        return value.sqrt();
    }
}

template <class V> V powerOf(const V& base, const V& exponent) {
    if constexpr (std::is_floating_point_v<V>) {
        return std::pow(base, exponent);
    } else {
        return base.pow(exponent);
    }
}

template <class V> V magnitude(const V& value) {
    if constexpr (std::is_floating_point_v<V>) {
        return std::abs(value);
    } else {
        return value.abs();
    }
}

/// −1, 0 or 1.
template <class V> V signOf(const V& value) {
    if constexpr (std::is_floating_point_v<V>) {
        return (value > 0 ? V{1} : V{0}) - (value < 0 ? V{1} : V{0});
    } else {
        return value.sign();
    }
}

/// Sets `value` to the larger of itself and `floor`.
template <class V> void raiseTo(V& value, const V& floor) {
    if constexpr (std::is_floating_point_v<V>) {
        value = value < floor ? floor : value;
    } else {
        value.clamp_min_(floor);
    }
}

/// Writes into `target`, where `=` would only rebind a tensor.
template <class V> void overwrite(V& target, const V& value) {
    if constexpr (std::is_floating_point_v<V>) {
        target = value;
    } else {
        target.copy_(value);
    }
}

/// A running mean takes in `value`.
template <class V> void blendIn(V& mean, const V& keep, const V& value, const V& add) {
    mean *= keep;
    if constexpr (std::is_floating_point_v<V>) {
        mean += value * add;
    } else {
        mean.addcmul_(value, add);
    }
}

} // namespace lrlab
