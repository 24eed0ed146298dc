#pragma once

#include "core/base/limits.h"
#include "core/results/run_status.h"

namespace lrlab {

/// The top eigenvalue of the loss's Hessian in the parameters that train, just before `step`.
struct SharpnessSample {
    /// 0 for a path that no engine took.
    RunId run = 0;
    Step step = 0;
    double value = 0;
};

} // namespace lrlab
