#pragma once

#include "core/curves/shapes.h"
#include "core/project/plan.h"

// Designs that follow a trunk up to a step and then go their own way. Each is a whole project, so a run of it
// from step 0 gives what a fork gives, and it can be edited and exported like any other.
namespace lrlab {

/// A group's value of a channel at a step, before its `lr_scale`.
using CurveValue = std::function<double(std::size_t group, Channel channel, Step step)>;

/// The trunk before `step`, and from there to `steps` the values of `later`. Curves that change become lists.
Project spliced(const Plan& trunk, Step step, Step steps, const CurveValue& later);

/// From `step` on, the curves and the length of `other`. Throws an InputError when it differs in more.
Project forkedTo(const Plan& trunk, Step step, const Plan& other);

/// From `step` to the trunk's end each rate falls to 0 in that shape, or holds, and the rest hold.
Project forkedToCooldown(const Plan& trunk, Step step, SegmentShape shape);

} // namespace lrlab
