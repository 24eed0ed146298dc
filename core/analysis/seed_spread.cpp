#include "core/analysis/seed_spread.h"

#include "core/analysis/smoothing.h"

#include <array>
#include <cmath>
#include <numbers>

namespace lrlab {
namespace {

/// The 97.5% point of Student's t: tabled for the first degrees of freedom, then by Fisher's expansion.
double criticalValue(double freedom) {
    constexpr std::array tabled{12.706, 4.303, 3.182, 2.776};
    if (const auto whole = static_cast<std::size_t>(freedom); whole < tabled.size()) {
        return tabled.at(whole - 1) *
               std::pow(tabled.at(whole) / tabled.at(whole - 1), freedom - std::floor(freedom));
    }
    return 1.95996 + (2.3723 + (2.8225 + (2.5558 + 1.5895 / freedom) / freedom) / freedom) / freedom;
}

} // namespace

Spread spreadOf(const Numbers& values) {
    Spread spread{std::ssize(values), values.empty() ? 0 : mean(values)};
    for (const double value : values) {
        spread.deviation += std::pow(value - spread.mean, 2);
    }
    spread.deviation =
        spread.count < 2 ? 0 : std::sqrt(spread.deviation / static_cast<double>(spread.count - 1));
    return spread;
}

std::optional<double> noiseBetween(const Spread& a, const Spread& b) {
    if (a.count < b.count) {
        return noiseBetween(b, a);
    }
    if (a.count < 2 || b.count < 1) {
        return std::nullopt;
    }
    const auto n = static_cast<double>(a.count);
    const auto m = static_cast<double>(b.count);
    const double ofA = a.deviation * a.deviation / n;
    const double ofB = std::pow(b.count > 1 ? b.deviation : a.deviation, 2) / m;
    const double welch = std::pow(ofA + ofB, 2) / (ofA * ofA / (n - 1) + ofB * ofB / (m - 1));
    const double freedom = b.count > 1 && std::isfinite(welch) ? std::max(1.0, welch) : n - 1;
    return criticalValue(freedom) * std::sqrt(ofA + ofB);
}

std::optional<double> noiseBetweenRunsLike(const Spread& known) {
    if (known.count < 2) {
        return std::nullopt;
    }
    return criticalValue(static_cast<double>(known.count - 1)) * std::numbers::sqrt2 * known.deviation;
}

} // namespace lrlab
