#pragma once

#include "core/optimizers/methods/lbfgs.h"
#include "core/optimizers/methods/trust_ncg.h"
#include "core/optimizers/rules/lbfgs.h"

#include <memory>

namespace lrlab {

/// For an optimizer that takes the whole model.
template <class Batch> std::unique_ptr<SecondOrderMethod<Batch>> makeSecondOrderMethod(const Spec& options) {
    if (&options.kind() == &Lbfgs::kind()) {
        return std::make_unique<LbfgsMethod<Batch>>(options);
    }
    return std::make_unique<TrustNcgMethod<Batch>>(options);
}

} // namespace lrlab
