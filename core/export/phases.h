#pragma once

#include "core/curves/shapes.h"
#include "core/project/plan.h"

// A curve as the stretches that frameworks have schedulers for.
namespace lrlab {

/// Goes from `start` at step `from` to `end` at `from + width`, unless the run or the next phase cuts it
/// short.
struct Phase {
    Step from = 0;
    Step width = 0;
    double start = 0;
    double end = 0;
    SegmentShape shape = SegmentShape::Hold;
    /// Of the time that is left, in a linear phase.
    double power = 1;

    double at(Step step) const;
    bool isStraight() const { return shape == SegmentShape::Linear && power == 1; }
};

struct Phases {
    /// In order, the first from step 0.
    std::vector<Phase> all;
    /// Step t of the run is step t / every * stride of the phases.
    Step every = 1;
    Step stride = 1;

    bool onlyHold() const;
    /// The last phase would go on past the run's last step.
    bool overrun(Step steps) const;
    /// A straight rise and then half a cosine from where it ends.
    bool areWarmupAndCosine() const;
};

/// Empty for a curve that has no such form, or only a long one. What is returned has been checked against the
/// curve's values.
std::optional<Phases> phasesOf(const Plan& plan, const PlannedCurve& curve, double scale);

/// Whether optax's and Keras' schedules, which work in float32 from the ratio of a phase's ends, cover them.
bool suitCompiledSchedules(const Phases& phases);

} // namespace lrlab
