#pragma once

#include "core/lab/run_entry.h"

#include <cmath>

namespace lrlab::ui {

/// Where a run's steps lie along a plot's axis, whose own unit is a step of the design on screen. By default,
/// step lines up with step.
struct TimeScale {
    /// When it is not 0, epochs line up, each this long.
    double epoch = 0;
    /// When it is not 0, the runs' clocks line up, each second this long.
    double second = 0;

    bool operator==(const TimeScale&) const = default;

    /// How much of the axis a step of that run's design takes, unless clocks line up.
    double stretch(const ShownRun& shown) const {
        const auto own = shown.design ? shown.design->timeline.stepsPerEpoch : std::nullopt;
        return epoch > 0 && own ? epoch / static_cast<double>(*own) : 1;
    }
    /// A log may have no times.
    bool places(const ShownRun& shown) const { return second == 0 || shown.result->isTimed(); }
    double placeOf(const ShownRun& shown, Step step) const {
        return second > 0 ? second * shown.result->clock.secondsAt(static_cast<double>(step))
                          : stretch(shown) * static_cast<double>(shown.designStep(step));
    }
    Step stepAt(const ShownRun& shown, double place) const {
        return second > 0 ? std::llround(std::min(shown.result->clock.stepsAt(place / second), 1e15))
                          : shown.runStep(std::llround(place / stretch(shown)));
    }
};

} // namespace lrlab::ui
