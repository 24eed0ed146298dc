#pragma once

#include "core/curves/curve_kind.h"

#include <cmath>

namespace lrlab {

/// A warm-up, a plateau, a fall and a rest, which is what nearly all trainers' schedules are. Places are in
/// steps, and need not be whole.
struct RateShape {
    enum class Fall : std::uint8_t { None, Linear, Cosine, Sqrt, Halving, Power, InverseSqrt, Restarts };
    /// As the curve kind `ramped` has them.
    enum class Ramp : std::uint8_t { ToPeak, Ahead, ToFall };

    Fall fall = Fall::None;
    double peak = 0;
    double start = 0;
    double end = 0;
    double warmup = 0;
    double fallFrom = 0;
    double fallTo = 0;
    /// Of a polynomial; or how many cosines there are.
    double power = 1;
    Ramp ramp = Ramp::ToPeak;
    /// The stairs of all of it, and of the fall alone.
    Step every = 1;
    Step fallEvery = 1;

    bool hasPlateau() const { return fallFrom > warmup; }
    Step warmupSteps() const { return std::llround(warmup); }
    Step fallSteps() const { return std::llround(fallTo - std::max(warmup, fallFrom)); }
    /// The end as a share of the peak, to as many digits as are worth writing.
    double endShare() const;
    /// For a clock that runs `pace` times as fast as the steps.
    RateShape slowed(double pace) const;
};

/// Of the plainest kind that has exactly its values. With an epoch in the timeline, durations are in epochs.
Spec curveOfShape(const RateShape& shape, const Timeline& timeline);

/// In `t`, and as a share of the peak.
std::string formulaOfShape(const RateShape& shape);

/// Empty unless the curve's fields spell one out.
std::optional<RateShape> shapeOfCurve(const Spec& curve, const Timeline& timeline);

/// For a scheduler that is stepped `pace` times an update. `steps` is the run's length in updates.
Spec slowedCurve(const Spec& curve, Step steps, Step pace);

} // namespace lrlab
