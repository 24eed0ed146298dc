#pragma once

#include "core/curves/channel.h"
#include "core/curves/curve.h"
#include "core/schema/spec.h"

namespace lrlab {

struct CurveContext;

/// What a curve has in common with those of other kinds, and so what a change of kind keeps.
struct Profile {
    double peak = 0;
    /// The lowest value after the peak. One that never falls has 0, or for a momentum one near its peak.
    double floor = 0;
    /// Until the peak is first reached. Empty for a curve that is flat or rises all through.
    std::optional<Duration> warmup;
    /// The same in steps, and 0 for none.
    Step rise = 0;
    /// The steps for which it falls at the end, after holding its peak; 0 when it does not hold it.
    Step cooldown = 0;
    /// Until the floor is first reached.
    Step length = 0;
};

/// `built` is what `curve` gives.
Profile profileOf(const Spec& curve, const Curve& built, const CurveContext& context);

/// What `after` has not kept of `before`, such as `the warm-up of 1,000 steps`; empty for nothing.
std::string lostOf(const Profile& before, const Profile& after);

} // namespace lrlab
