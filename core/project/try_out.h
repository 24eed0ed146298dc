#pragma once

#include "core/project/plan.h"

// Trying a schedule that was designed for a large run on a small task.
namespace lrlab {

/// True for a plan that has a model and is short enough to train at once.
bool isSmallTask(const Plan& plan);

struct TryOut {
    PlanPtr plan;
    /// Its groups' patterns did not fit the model, so they took its layers in order.
    bool regrouped = false;
};

/// The design squeezed into a short run of its own model, or with none into that of `smallTask`.
TryOut tryOutOf(const Plan& design, const Plan& smallTask);

} // namespace lrlab
