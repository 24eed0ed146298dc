#include "core/engine/host/layers/matrix.h"

#include "core/engine/host/vector_loop.h"

#include <array>

namespace lrlab {
namespace {

/// Three rounds that each swap ever larger pieces between pairs of rows.
[[gnu::always_inline]] inline void transposeTile(const float* from, std::int64_t fromStride, float* to,
                                                 std::int64_t toStride) {
    std::array<Pack, packWidth> ones;
    std::array<Pack, packWidth> twos;
    for (std::int64_t i = 0; i < packWidth; i += 2) {
        const Pack upper = load(from + i * fromStride);
        const Pack lower = load(from + (i + 1) * fromStride);
        ones[i] = __builtin_shufflevector(upper, lower, 0, 8, 1, 9, 4, 12, 5, 13);
        ones[i + 1] = __builtin_shufflevector(upper, lower, 2, 10, 3, 11, 6, 14, 7, 15);
    }
    for (std::int64_t i = 0; i < packWidth; i += 2) {
        const std::int64_t first = i / 4 * 4 + i % 4 / 2;
        twos[i] = __builtin_shufflevector(ones[first], ones[first + 2], 0, 1, 8, 9, 4, 5, 12, 13);
        twos[i + 1] = __builtin_shufflevector(ones[first], ones[first + 2], 2, 3, 10, 11, 6, 7, 14, 15);
    }
    for (std::int64_t i = 0; i < packWidth / 2; ++i) {
        store(to + i * toStride, __builtin_shufflevector(twos[i], twos[i + 4], 0, 1, 2, 3, 8, 9, 10, 11));
        store(to + (i + 4) * toStride,
              __builtin_shufflevector(twos[i], twos[i + 4], 4, 5, 6, 7, 12, 13, 14, 15));
    }
}

LRLAB_VECTOR_LOOP void transposeInTiles(const float* from, std::int64_t fromStride, float* to,
                                        std::int64_t toStride, std::int64_t rows, std::int64_t columns) {
    const std::int64_t tiledRows = rows - rows % packWidth;
    const std::int64_t tiledColumns = columns - columns % packWidth;
    for (std::int64_t column = 0; column < tiledColumns; column += packWidth) {
        for (std::int64_t row = 0; row < tiledRows; row += packWidth) {
            transposeTile(from + row * fromStride + column, fromStride, to + column * toStride + row,
                          toStride);
        }
    }
    for (std::int64_t row = 0; row < rows; ++row) {
        for (std::int64_t column = row < tiledRows ? tiledColumns : 0; column < columns; ++column) {
            to[column * toStride + row] = from[row * fromStride + column];
        }
    }
}

} // namespace

void transpose(const float* from, std::int64_t fromStride, float* to, std::int64_t toStride,
               std::int64_t rows, std::int64_t columns) {
    transposeInTiles(from, fromStride, to, toStride, rows, columns);
}

} // namespace lrlab
