#pragma once

#include "core/export/python_text.h"
#include "core/project/plan.h"

#include <set>

namespace lrlab {

/// One of a group's optimizers, as exported PyTorch code builds it.
struct TorchOptimizer {
    /// What it is made from: a frozen group gets SGD in place of one that PyTorch would refuse.
    Spec spec;
    std::string className;
    /// What its parameter group gets besides the curves' values.
    Keywords options;
    /// The blocks of the templates that it needs.
    std::set<std::string> needs;
};

/// Throws an ExportRefusal that names what PyTorch cannot be given.
TorchOptimizer torchOptimizer(const Plan& plan, std::size_t group, std::size_t stage);

/// All the arguments of its class, but for the parameters.
Keywords constructorArguments(const TorchOptimizer& optimizer,
                              const std::function<std::string(Channel)>& valueOf);

} // namespace lrlab
