#pragma once

#include "core/base/input_error.h"
#include "core/optimizers/optimizer_kind.h"

namespace lrlab {

inline void checkSecondOrder(const Spec& options) {
    if (options.flag("average")) {
        throw InputError("average", cat(options.kind().label,
                                        " evaluates one batch again and again, so it cannot average over "
                                        "steps; use accumulate for a larger batch"));
    }
}

} // namespace lrlab
