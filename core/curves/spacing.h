#pragma once

#include "core/schema/field.h"

#include <array>

// How values are spread along an axis.
namespace lrlab {

/// `NearOne` is logarithmic in 1 − x, as suits momentum and β₂.
enum class Spacing : std::uint8_t { Linear, Log, NearOne };

inline constexpr std::array spacingNames{"linear", "log", "near-1"};

/// The values that an axis has a place for.
Bounds spacingBounds(Spacing spacing);

/// A value's place along the axis, which rises with it, and the way back.
double placeOf(Spacing spacing, double value);
double valueAt(Spacing spacing, double place);

/// The value `share` of the way from `first` to `last`.
double between(Spacing spacing, double first, double last, double share);

/// To that many significant digits, of 1 − x for `NearOne`.
double tidyValue(Spacing spacing, double value, int digits);

/// `count` evenly placed values, both ends included.
Numbers spacedValues(Spacing spacing, double first, double last, Step count);

/// The same with as few digits as leave them looking even.
Numbers roundValues(Spacing spacing, double first, double last, Step count);

} // namespace lrlab
