#include "core/curves/snapping.h"

#include "core/base/numbers.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

/// Enough to hide the last bits of a product.
constexpr int keptDigits = 12;

} // namespace

double roundestBetween(double low, double high) {
    if (low <= 0 && high >= 0) {
        return 0;
    }
    const double middle = (low + high) / 2;
    const double largest = std::ceil(std::log10(std::max(std::abs(low), std::abs(high))));
    for (int digits = 0; digits < keptDigits; ++digits) {
        for (const double share : {1.0, 0.5}) {
            const double spacing = share * std::pow(10.0, largest - digits);
            const double nearest = roundToDigits(std::round(middle / spacing) * spacing, keptDigits);
            if (nearest >= low && nearest <= high) {
                return nearest;
            }
        }
    }
    return middle;
}

double roundSpacing(double size) {
    const double decade = std::pow(10.0, std::floor(std::log10(size)));
    return decade * (size >= 5 * decade ? 5 : (size >= 2 * decade ? 2 : 1));
}

double nextMultiple(double value, double spacing) {
    return roundToDigits((std::floor(value / spacing + 1e-6) + 1) * spacing, keptDigits);
}

} // namespace lrlab
