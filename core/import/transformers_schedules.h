#pragma once

#include "core/import/section.h"
#include "core/schema/spec.h"

namespace lrlab::importing {

/// What every schedule of Transformers is given.
struct TransformersRun {
    double peak = 0;
    Step steps = 0;
    Step warmup = 0;
    /// The warm-up as a project spells it: a share of the run where that gives the same count.
    Json warmupDuration;
};

/// The rate that `Trainer` applies under the `lr_scheduler_type` and `lr_scheduler_kwargs` in `arguments`.
Spec transformersRate(const Section& arguments, const TransformersRun& run, Strings& notices);

} // namespace lrlab::importing
