#pragma once

#include "core/engine/host/layers/matrix.h"

namespace lrlab {

/// A matrix to read, with any steps between its rows and between its columns.
struct Factor {
    const float* data = nullptr;
    std::int64_t rowStride = 0;
    std::int64_t columnStride = 1;

    Factor transposed() const { return {data, columnStride, rowStride}; }
};

inline Factor factorOf(const Matrix& matrix) { return {matrix.data, matrix.columns}; }

/// out = start + left · right. Each value is summed in order of depth, so neither the vectors' width nor the
/// threads change a bit of it.
struct Product {
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::int64_t depth = 0;
    Factor left;
    /// One of its strides is 1.
    Factor right;
    float* out = nullptr;
    std::int64_t outStride = 0;
    /// None for zeros. It may be `out`, or with a row stride of 0 a bias.
    Factor start;

    /// With these two a convolution reads its image where it lies. They need rows of `right` that are whole.
    /// The products to add up, and the steps from one's factors to the next's.
    struct Terms {
        std::int64_t count = 1;
        std::int64_t leftStride = 0;
        std::int64_t rightStride = 0;
    } terms;
    /// The blocks of `rows` rows in `left` and `out`, and the steps between them.
    struct Blocks {
        std::int64_t count = 1;
        std::int64_t leftStride = 0;
        std::int64_t outStride = 0;
    } blocks;
};

void multiply(const Product& product, int threads = 1);

/// Sets `sums` to each column's sum, or adds that to it.
inline void sumRows(const Matrix& values, float* sums, bool adds) {
    static constexpr float one = 1;
    multiply({.rows = 1,
              .columns = values.columns,
              .depth = values.rows,
              .left = {&one, 0, 0},
              .right = factorOf(values),
              .out = sums,
              .start = {adds ? sums : nullptr}});
}

} // namespace lrlab
