#include "core/curves/spacing.h"

#include "core/curves/curve.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

/// Past these, a value only shows the rounding of its logarithm.
constexpr int mostDigits = 12;

} // namespace

Bounds spacingBounds(Spacing spacing) {
    if (spacing == Spacing::NearOne) {
        return {.high = 1, .highExcluded = true};
    }
    return spacing == Spacing::Log ? Bounds::above(0) : Bounds();
}

double placeOf(Spacing spacing, double value) {
    if (spacing == Spacing::NearOne) {
        return -std::log1p(-value);
    }
    return spacing == Spacing::Log ? std::log(value) : value;
}

double valueAt(Spacing spacing, double place) {
    if (spacing == Spacing::NearOne) {
        return -std::expm1(-place);
    }
    return spacing == Spacing::Log ? std::exp(place) : place;
}

double between(Spacing spacing, double first, double last, double share) {
    if (share == 0 || share == 1) {
        return share == 0 ? first : last;
    }
    return valueAt(spacing, std::lerp(placeOf(spacing, first), placeOf(spacing, last), share));
}

double tidyValue(Spacing spacing, double value, int digits) {
    return spacing == Spacing::NearOne ? roundToDigits(1 - roundToDigits(1 - value, digits), 15)
                                       : roundToDigits(value, digits);
}

Numbers spacedValues(Spacing spacing, double first, double last, Step count) {
    Numbers values{first};
    for (Step i = 1; i < count; ++i) {
        const double value = between(spacing, first, last, evenlySpaced(0, 1, count, i));
        values.push_back(i == count - 1 ? last : tidyValue(spacing, value, mostDigits));
    }
    return values;
}

Numbers roundValues(Spacing spacing, double first, double last, Step count) {
    Numbers values = spacedValues(spacing, first, last, count);
    const double slack = 0.05 * std::abs(placeOf(spacing, last) - placeOf(spacing, first)) /
                         static_cast<double>(std::max<Step>(1, count - 1));
    for (std::size_t i = 1; i + 1 < values.size(); ++i) {
        int digits = 1;
        while (digits < mostDigits && std::abs(placeOf(spacing, tidyValue(spacing, values[i], digits)) -
                                               placeOf(spacing, values[i])) > slack) {
            ++digits;
        }
        values[i] = tidyValue(spacing, values[i], digits);
    }
    return values;
}

} // namespace lrlab
