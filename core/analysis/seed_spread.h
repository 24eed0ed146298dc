#pragma once

#include "core/schema/field.h"

// Telling a real difference between two designs from the luck of their seeds.
namespace lrlab {

struct Spread {
    Step count = 0;
    double mean = 0;
    /// The sample's standard deviation; 0 for fewer than two values.
    double deviation = 0;
};

Spread spreadOf(const Numbers& values);

/// How large a difference between the two means luck alone stays under, 19 times in 20, by Welch's t-test.
/// One with a single value is taken to vary as the other does. Empty when both have only one.
std::optional<double> noiseBetween(const Spread& a, const Spread& b);
/// The same for two single runs that vary as those of `known` do.
std::optional<double> noiseBetweenRunsLike(const Spread& known);

} // namespace lrlab
