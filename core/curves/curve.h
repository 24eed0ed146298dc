#pragma once

#include "core/schema/field.h"

#include <functional>

namespace lrlab {

/// A pure function of the step, which holds its last value past its end.
/// It is monotone between its turns, so checking or drawing it costs the same at any length.
class Curve {
public:
    /// `value` is asked only for steps in [0, steps). It must be monotone between successive `turns`,
    /// which lets ranges be checked and drawn without visiting every step.
    Curve(Step steps, std::function<double(Step)> value, std::vector<Step> turns = {});

    double at(Step step) const;
    Step steps() const { return steps_; }
    /// Sorted, from the first step to the last.
    const std::vector<Step>& turns() const { return turns_; }

    /// The first step with the highest value.
    Step highestStep() const;
    /// The first step with the lowest value.
    Step lowestStep() const;
    double peak() const { return at(highestStep()); }
    std::optional<Step> firstStepOutside(const Bounds& bounds) const;

    /// Each of this curve's steps held for `every` steps, `steps` in all.
    Curve stretched(Step every, Step steps) const;
    /// This curve sampled at each `every`th step and held until the next.
    Curve sampled(Step every) const;

private:
    Step steps_;
    std::function<double(Step)> value_;
    std::vector<Step> turns_;
};

inline bool varies(const Curve& curve) { return curve.at(curve.lowestStep()) != curve.peak(); }

/// Turns for a curve that may turn anywhere, found by visiting each `every`th step: the lowest and highest of
/// each of a few thousand stretches. The first value that is not `allowed` ends the search.
std::vector<Step> scannedTurns(const std::function<double(Step)>& value, Step steps, Step every,
                               const Bounds& allowed);

/// Value `index` of `count` evenly spaced ones from `first` to `last`, both included.
double evenlySpaced(double first, double last, Step count, Step index);

/// How many stairs of `every` steps cover `steps`.
inline Step stairCount(Step steps, Step every) { return (steps + every - 1) / every; }

} // namespace lrlab
