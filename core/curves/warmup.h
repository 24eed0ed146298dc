#pragma once

#include "core/curves/fields.h"

// What the kinds share that rise in a straight line from 0 to a `peak` over a `warmup`.
namespace lrlab {

/// `peak` and `warmup`, then `own`, then `every`.
std::vector<Field> warmupFields(std::vector<Field> own, Step leastWarmup = 0);
Field endField();

/// Throws an InputError when it is longer than the run.
Step warmupSteps(const Spec& spec, const Timeline& timeline);

/// The warm-up, and from its end on `after`, which is monotone between `turns`.
Curve afterWarmup(const Spec& spec, const Timeline& timeline, std::function<double(Step)> after,
                  std::vector<Step> turns = {});

/// A spec of the kind with the old curve's peak, warm-up and floor.
Spec replacingWithWarmup(const Kind& kind, const Replaced& old, const CurveContext& context);

/// `peak`, and `end` for kinds that have one.
std::vector<Handle> warmupHandles(const Spec& spec, const CurveContext& context);
Spec dragWarmupHandle(const Spec& spec, const CurveContext& context, const Handle& handle, const Move& move);

} // namespace lrlab
