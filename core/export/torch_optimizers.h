#pragma once

#include "core/project/plan.h"

#include <set>

namespace lrlab {

/// One of a group's optimizers, as exported PyTorch code builds it.
struct TorchOptimizer {
    /// What it is made from: a frozen group gets SGD in place of one that PyTorch would refuse.
    Spec spec;
    std::string className;
    /// A dictionary of what its parameter group gets besides the curves' values.
    std::string options;
    /// The blocks of the template that it needs.
    std::set<std::string> needs;
};

/// Throws an InputError that names what PyTorch cannot be given.
TorchOptimizer torchOptimizer(const Plan& plan, std::size_t group, std::size_t stage);

} // namespace lrlab
