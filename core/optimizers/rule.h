#pragma once

#include "core/optimizers/optimizer_kind.h"

#include <cmath>

// An update rule is a type with:
//   static const OptimizerKind& kind();
//   explicit Rule(const Spec& options);
//   int slots() const;                     how many state values it keeps for each weight
//   Coefficients next(values, counts);     on the host: everything that depends on the step
//   static Coefficients idle();            coefficients under which `update` changes nothing
//   void update(weight, gradient, state, k) const;
// `update` is generic over its value type, so vector lanes, doubles and device tensors share it. It
// never sees the step, so a recorded device program can replay it.
namespace lrlab {

/// The two that all rules share; a rule's own start at `FirstOwnCoefficient`.
enum DecayCoefficient : std::uint8_t { CoupledDecay, Shrink, FirstOwnCoefficient };

inline constexpr std::size_t mostCoefficients = 10;
inline constexpr std::size_t mostSlots = 3;

using Coefficients = std::array<double, mostCoefficients>;

/// What a group's optimizer has done so far.
struct UpdateCounts {
    Step updates = 0;
    Step updatesWithMomentum = 0;
};

/// The coefficients of one step; `values` is empty when the group is not due.
template <class Rule>
Coefficients coefficientsFor(const Rule& rule, bool decoupled,
                             const std::optional<PerChannel<double>>& values, UpdateCounts& counts) {
    if (!values) {
        Coefficients k = Rule::idle();
        k[Shrink] = 1;
        return k;
    }
    ++counts.updates;
    counts.updatesWithMomentum += (*values)[Channel::Momentum] != 0 ? 1 : 0;
    Coefficients k = rule.next(*values, counts);
    const double decay = (*values)[Channel::WeightDecay];
    k[CoupledDecay] = decoupled ? 0 : decay;
    k[Shrink] = decoupled ? 1 - (*values)[Channel::Lr] * decay : 1;
    return k;
}

/// Applies decay and then the rule.
template <class Rule, class V, class State, class K>
void applyRule(const Rule& rule, V& weight, const V& gradient, State& state, const K& k) {
    const V decayed = gradient + weight * k[CoupledDecay];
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

/// Sets `value` to the larger of itself and `floor`.
template <class V> void raiseTo(V& value, const V& floor) {
    if constexpr (std::is_floating_point_v<V>) {
        value = value < floor ? floor : value;
    } else {
        value.clamp_min_(floor);
    }
}

} // namespace lrlab
