#pragma once

#include "core/project/plan.h"

// The theory of gradient descent on a quadratic, whose top curvature is the sharpness λ.
namespace lrlab {

/// SGD's settings at one step, but for its rate.
struct Descent {
    double momentum = 0;
    bool nesterov = false;
    double dampening = 0;
    double decay = 0;
    bool decoupled = false;

    /// The highest rate that does not diverge: 2/λ, with momentum (2 + 2β)/λ, and with Nesterov's
    /// (2 + 2β)/((1 + 2β)·λ). Infinite where nothing curves upward.
    double ceiling(double sharpness) const;
    /// That formula, for people.
    const char* ceilingFormula() const;
};

/// Empty unless all the groups that train at that step do so at every step, by SGD with the same settings
/// and rate.
std::optional<Descent> descentAt(const Plan& plan, Step step);

struct RateAndMomentum {
    double rate = 0;
    double momentum = 0;
};

/// The pair that converges fastest in the long run on curvatures from `lowest` to `highest`: the one at
/// which the flattest direction is just short of swinging, and the steepest shrinks as fast.
RateAndMomentum fastestPair(double lowest, double highest, bool nesterov);

} // namespace lrlab
