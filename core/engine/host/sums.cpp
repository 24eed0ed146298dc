#include "core/engine/host/sums.h"

#include "core/engine/gradient.h"
#include "core/engine/host/vector_loop.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lrlab {
namespace {

/// In doubles, since the squares of a starved layer's gradient are too small for floats. A slice's length is
/// a multiple of the width.
template <class Value> LRLAB_VECTOR_LOOP double sumSquares(std::int64_t count, const Value value) {
    constexpr std::int64_t width = 16;
    std::array<double, width> partial{};
    for (std::int64_t first = 0; first < count; first += width) {
#pragma GCC unroll 1
        for (std::int64_t place = 0; place < width; ++place) {
            const double raw = value(first + place);
            partial[place] += raw * raw;
        }
    }
    return std::accumulate(partial.begin(), partial.end(), 0.0);
}

/// The same in floats, several times as fast. It is exact enough unless a square overflows or all vanish.
LRLAB_VECTOR_LOOP double sumSquaresQuickly(const float* values, const float* less, std::int64_t count) {
    constexpr std::int64_t stretch = 512;
    double total = 0;
    for (std::int64_t first = 0; first < count; first += stretch) {
        std::array<Pack, 2> sums{};
        for (std::int64_t i = first; i < std::min(count, first + stretch); i += 2 * packWidth) {
            for (const std::int64_t half : {0, 1}) {
                const std::int64_t at = i + half * packWidth;
                const Pack value = less ? load(values + at) - load(less + at) : load(values + at);
                sums[half] += value * value;
            }
        }
        for (std::int64_t place = 0; place < packWidth; ++place) {
            total += sums[0][place] + sums[1][place];
        }
    }
    return total;
}

/// An epsilon of 0 turns the padding between parameters to NaN.
template <class Real> Real unlessNan(Real value) { return std::isnan(value) ? 0 : value; }

template <class Real> double sumIn(const at::Tensor& values, const at::Tensor* less) {
    const Real* first = values.const_data_ptr<Real>();
    if (!less) {
        return sumSquares(values.numel(), [first](std::int64_t i) { return unlessNan(first[i]); });
    }
    const Real* second = less->const_data_ptr<Real>();
    return sumSquares(values.numel(),
                      [first, second](std::int64_t i) { return unlessNan(first[i] - second[i]); });
}

template <class Real> LRLAB_VECTOR_LOOP void clipIn(Real* values, std::int64_t count, double limit) {
    // In doubles, since a sum in floats would round every clipped step otherwise than stored runs did.
    const double norm = std::sqrt(sumSquares(count, [values](std::int64_t i) { return values[i]; }));
    if (const auto factor = static_cast<Real>(limit / (norm + clippingEpsilon)); !(factor >= 1)) {
        for (std::int64_t i = 0; i < count; ++i) {
            values[i] *= factor;
        }
    }
}

template <class Real>
LRLAB_VECTOR_LOOP void moveIn(Real* values, const Real* target, std::int64_t count, Real share) {
    for (std::int64_t i = 0; i < count; ++i) {
        values[i] = share == 1 ? target[i] : values[i] + (target[i] - values[i]) * share;
    }
}

} // namespace

double sumOfSquares(const at::Tensor& values, const at::Tensor* less) {
    if (values.scalar_type() == at::kDouble) {
        return sumIn<double>(values, less);
    }
    const double quick = sumSquaresQuickly(values.const_data_ptr<float>(),
                                           less ? less->const_data_ptr<float>() : nullptr, values.numel());
    return quick > 1e-20 && std::isfinite(quick) ? quick : sumIn<float>(values, less);
}

void clipOnHost(const at::Tensor& gradient, double limit) {
    if (gradient.scalar_type() == at::kDouble) {
        clipIn(gradient.data_ptr<double>(), gradient.numel(), limit);
    } else {
        clipIn(gradient.data_ptr<float>(), gradient.numel(), limit);
    }
}

void moveOnHost(const at::Tensor& values, const at::Tensor& target, double share) {
    if (values.scalar_type() == at::kDouble) {
        moveIn(values.data_ptr<double>(), target.const_data_ptr<double>(), values.numel(), share);
    } else {
        moveIn(values.data_ptr<float>(), target.const_data_ptr<float>(), values.numel(),
               static_cast<float>(share));
    }
}

} // namespace lrlab
