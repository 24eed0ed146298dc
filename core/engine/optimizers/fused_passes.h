#pragma once

#include "core/engine/host/vector_loop.h"
#include "core/optimizers/rule.h"

#include <algorithm>
#include <numeric>

// A rule's passes over weights in host memory, each as one vectorised loop.
namespace lrlab {

/// One weight's state, in slots that each hold `stride` weights.
template <class Real> struct StateSlots {
    Real* first;
    std::int64_t stride;

    Real& operator[](std::int64_t slot) const { return first[slot * stride]; }
};

/// Neighbouring weights, with their gradient and state.
template <class Real> struct WeightSpan {
    Real* weights;
    const Real* gradient;
    StateSlots<Real> state;
    std::int64_t count;

    WeightSpan part(std::int64_t offset, std::int64_t length) const {
        return {weights + offset, gradient + offset, {state.first + offset, state.stride}, length};
    }
};

template <class Real> [[gnu::always_inline]] inline auto roundedTo(const Coefficients& exact) {
    std::array<Real, mostCoefficients> k;
    std::ranges::transform(exact, k.begin(), [](double value) { return static_cast<Real>(value); });
    return k;
}

template <class Rule, class Real>
LRLAB_VECTOR_LOOP void fusedUpdate(const Rule rule, const WeightSpan<Real> span, const Coefficients& exact) {
    const auto k = roundedTo<Real>(exact);
#pragma GCC ivdep
    for (std::int64_t i = 0; i < span.count; ++i) {
        StateSlots<Real> slots{span.state.first + i, span.state.stride};
        applyRule(rule, span.weights[i], span.gradient[i], slots, k);
    }
}

/// Of the rule's pooled terms, or else of its own. The lanes fix the order of the sums on every processor.
template <bool Pooled, class Rule, class Real>
LRLAB_VECTOR_LOOP Terms<double> fusedSums(const Rule rule, const WeightSpan<Real> span,
                                          const Coefficients& exact) {
    constexpr std::int64_t lanes = 128;
    const auto k = roundedTo<Real>(exact);
    Terms<std::array<Real, lanes>> sums{};
    for (std::int64_t first = 0; first < span.count; first += lanes) {
        const WeightSpan<Real> part = span.part(first, std::min(lanes, span.count - first));
#pragma GCC ivdep
        for (std::int64_t i = 0; i < part.count; ++i) {
            StateSlots<Real> slots{part.state.first + i, part.state.stride};
            const Real gradient = withCoupledDecay(part.gradient[i], part.weights[i], k);
            Terms<Real> terms;
            if constexpr (Pooled) {
                terms = rule.pooledTerms(part.weights[i], gradient, slots, k);
            } else {
                terms = rule.ownTerms(part.weights[i], gradient, slots, k);
            }
            sums[0][i] += terms[0];
            sums[1][i] += terms[1];
        }
    }
    const auto total = [&](const auto& partial) {
        return std::accumulate(partial.begin(), partial.begin() + std::min(lanes, span.count), 0.0);
    };
    return {total(sums[0]), total(sums[1])};
}

} // namespace lrlab
