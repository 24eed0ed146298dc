#pragma once

#include "core/optimizers/rules/adam.h"
#include "core/optimizers/rules/rmsprop.h"
#include "core/optimizers/rules/sgd.h"

namespace lrlab {

/// Calls `visit.operator()<Rule>()` for every optimizer.
template <class Visit> void forEachRule(Visit visit) {
    visit.template operator()<Sgd>();
    visit.template operator()<Adam>();
    visit.template operator()<AdamW>();
    visit.template operator()<RmsProp>();
}

} // namespace lrlab
