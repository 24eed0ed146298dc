#pragma once

#include "core/export/python_text.h"
#include "core/project/plan.h"

namespace lrlab {

/// A class of torch.optim.lr_scheduler that gives a design's rate, at any `total`.
struct TorchScheduler {
    std::string className;
    Keywords arguments;
    /// The rate that it takes from the optimizer.
    double baseRate = 0;
    bool setsMomentum = false;
    /// Why an argument is not plain; empty when all are.
    std::string comment;
};

/// For a design with one group. Empty where torch has no such class or a further channel changes.
/// ExponentialLR, CosineAnnealingLR and PolynomialLR are never chosen: they work from the rate of the step
/// before, so they drift when the optimizer keeps it in a float32 tensor.
std::optional<TorchScheduler> torchScheduler(const Plan& plan);

} // namespace lrlab
