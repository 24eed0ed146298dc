#include "core/engine/host/layers/product.h"

#include <array>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/engine/host/layers/product.cpp"
#include <hwy/foreach_target.h>

#include "core/engine/host/layers/packs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lrlab::HWY_NAMESPACE {
namespace {

/// A tile of the result stays in the registers, of which AVX-512 has 32 and the others 16.
constexpr int widestTile = packWidth == widestPack ? 4 : 2;
constexpr int tallestTile(int packs) { return packs == widestTile ? 6 : 8; }
constexpr std::int64_t panelColumns = widestTile * packWidth;
/// A panel of `right` stays in the first cache, and a block of `left` in the second.
constexpr std::int64_t panelDepth = widestTile == 4 ? 128 : 256;
constexpr std::int64_t blockRows = 384;

/// The tiles of that size from `row` up to `end`, of a product no wider than one tile.
template <int Rows, int Packs> void multiplyTiles(const Product& p, std::int64_t row, std::int64_t end) {
    const LastPack last{static_cast<std::size_t>(p.columns - (Packs - 1) * packWidth)};
    const std::int64_t rowStride = p.left.rowStride;
    const std::int64_t outStride = p.outStride;
    for (; row < end; row += Rows) {
        Pack sums[Rows][Packs];
#pragma GCC unroll 32
        for (int i = 0; i < Rows * Packs; ++i) {
            sums[i / Packs][i % Packs] =
                p.start.data
                    ? load(p.start.data + (row + i / Packs) * p.start.rowStride + i % Packs * packWidth)
                    : all(0);
        }
        for (std::int64_t term = 0; term < p.terms.count; ++term) {
            const float* left = p.left.data + row * rowStride + term * p.terms.leftStride;
            const float* right = p.right.data + term * p.terms.rightStride;
            for (std::int64_t k = 0; k < p.depth;
                 ++k, left += p.left.columnStride, right += p.right.rowStride) {
#pragma GCC unroll 32
                for (int i = 0; i < Rows * Packs; ++i) {
                    Pack& sum = sums[i / Packs][i % Packs];
                    sum = hn::MulAdd(all(left[i / Packs * rowStride]), load(right + i % Packs * packWidth),
                                     sum);
                }
            }
        }
        float* const out = p.out + row * outStride;
#pragma GCC unroll 32
        for (int i = 0; i < Rows * Packs; ++i) {
            float* const place = out + i / Packs * outStride + i % Packs * packWidth;
            if (i % Packs < Packs - 1 || last.count == packWidth) {
                store(place, sums[i / Packs][i % Packs]);
            } else {
                last.put(place, sums[i / Packs][i % Packs]);
            }
        }
    }
}

/// In tiles of two neighbouring heights, since a short last one would wait on its own sums.
template <int Packs> void multiplyPanel(Product p) {
    static constexpr auto ofHeight = []<int... Less>(std::integer_sequence<int, Less...>) {
        return std::array{&multiplyTiles<Less + 1, Packs>...};
    }(std::make_integer_sequence<int, tallestTile(Packs)>());
    if constexpr (Packs > 1) {
        if (p.columns <= (Packs - 1) * packWidth) {
            multiplyPanel<Packs - 1>(p);
            return;
        }
    }
    const std::int64_t tiles = (p.rows + tallestTile(Packs) - 1) / tallestTile(Packs);
    const std::int64_t height = p.rows / tiles;
    const std::int64_t inTaller = p.rows % tiles * (height + 1);
    for (std::int64_t block = 0; block < p.blocks.count; ++block) {
        if (block > 0) {
            p.start.data += p.start.data == p.out ? p.blocks.outStride : 0;
            p.out += p.blocks.outStride;
            p.left.data += p.blocks.leftStride;
        }
        if (inTaller > 0) {
            ofHeight[height](p, 0, inTaller);
        }
        ofHeight[height - 1](p, inTaller, p.rows);
    }
}

/// Moves `right` to `panel` if it is transposed, or if its rows lie so far apart that they would evict each
/// other from the cache.
void gatherRight(Product& p, float* panel) {
    if (p.right.columnStride != 1) {
        transpose(p.right.data, p.right.columnStride, panel, panelColumns, p.columns, p.depth);
    } else if (p.terms.count == 1 && p.rows > 16 && p.right.rowStride > panelColumns) {
        for (std::int64_t k = 0; k < p.depth; ++k) {
            for (std::int64_t i = 0; i < p.columns; i += packWidth) {
                store(panel + k * panelColumns + i, load(p.right.data + k * p.right.rowStride + i));
            }
        }
    } else {
        return;
    }
    p.right = {panel, panelColumns};
}

/// The result's `rows` and `columns`.
void multiplyPart(const Product& whole, const Share& rows, const Share& columns) {
    alignas(64) std::array<float, panelDepth * panelColumns> panel;
    // Terms are summed in one go, so that the order of a sum stays the same.
    const std::int64_t depths = whole.terms.count > 1 ? 1 : (whole.depth + panelDepth - 1) / panelDepth;
    for (std::int64_t row = rows.first; row < rows.end; row += blockRows) {
        for (std::int64_t part = 0; part < depths; ++part) {
            const std::int64_t k = whole.depth * part / depths;
            for (std::int64_t column = columns.first; column < columns.end; column += panelColumns) {
                Product p = whole;
                p.rows = std::min(blockRows, rows.end - row);
                p.columns = std::min(panelColumns, columns.end - column);
                p.depth = whole.depth * (part + 1) / depths - k;
                p.left.data += row * p.left.rowStride + k * p.left.columnStride;
                p.right.data += k * p.right.rowStride + column * p.right.columnStride;
                p.out += row * p.outStride + column;
                if (part > 0) {
                    p.start = {p.out, p.outStride};
                } else if (p.start.data) {
                    p.start.data += row * p.start.rowStride + column;
                }
                gatherRight(p, panel.data());
                multiplyPanel<widestTile>(p);
            }
        }
    }
}

} // namespace

void multiplyInShares(const Product& p, int threads) {
    if (threads == 1) {
        multiplyPart(p, {0, p.rows}, {0, p.columns});
    } else if (p.rows >= p.columns) {
        inShares(threads, p.rows, [&](const Share& rows) { multiplyPart(p, rows, {0, p.columns}); });
    } else {
        inShares(threads, wholePacks(p.columns) / widestPack, [&](const Share& packs) {
            multiplyPart(p, {0, p.rows},
                         {packs.first * widestPack, std::min(p.columns, packs.end * widestPack)});
        });
    }
}

} // namespace lrlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lrlab {

HWY_EXPORT(multiplyInShares);

void multiply(const Product& product, int threads) {
    HWY_DYNAMIC_DISPATCH(multiplyInShares)(product, threads);
}

} // namespace lrlab
#endif
