#pragma once

#include "core/base/input_error.h"
#include "core/schema/spec.h"

#include <functional>

// Values at known steps, as a log or a table has them.
namespace lrlab {

struct CurveSample {
    Step step = 0;
    double value = 0;
    /// Its line or index in the file.
    std::size_t place = 0;
};

using CurveSamples = std::vector<CurveSample>;

/// Spells a sample's place for a message.
using PlaceName = std::function<std::string(std::size_t)>;

/// `number` as a step. Anything but a whole number within the limit is an InputError with no field.
Step checkedStep(double number);

struct StepGivenTwice : InputError {
    using InputError::InputError;
};

/// Puts samples in order, each step once. A step with two values is a StepGivenTwice.
void settle(CurveSamples& samples, const PlaceName& placeName);

/// Throws an InputError at `place` for a single one, which is no curve.
void requireSeveral(const CurveSamples& samples, const std::string& place);

/// Whether the values go up and down at random, as a batch's loss does, and no schedule.
bool isErratic(const Numbers& values);

/// A curve on which each value holds until the next.
Spec stairsThrough(const CurveSamples& samples);

/// A `points` curve.
Spec straightLines(const CurveSamples& corners);

/// The plainest curve that has the settled samples' values, each of which lasts `stair` steps. What it makes
/// up for the other steps goes in the notices, under `name`.
Spec curveThrough(CurveSamples samples, Step stair, const std::string& name, Strings& notices);

} // namespace lrlab
