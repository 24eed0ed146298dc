#include "core/engine/host/layers/cross_entropy.h"

#include <array>
#include <numeric>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/engine/host/layers/cross_entropy.cpp"
#include <hwy/foreach_target.h>

#include "core/engine/host/layers/packs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lrlab::HWY_NAMESPACE {

namespace {

constexpr std::int64_t rowsInBlock = 64;

/// Of each row of a block, as `exponentiate` gives them.
struct BlockExponentials {
    std::array<float, rowsInBlock> largest;
    std::array<float, rowsInBlock> sums;
};

/// Writes each row's softmax times `weight` to `out`.
BlockExponentials softmaxByRow(const Matrix& logits, float weight, float* out, float* scratch) {
    BlockExponentials block{};
    for (std::int64_t row = 0; row < logits.rows; ++row, out += logits.columns) {
        const Exponentials found = exponentiate(logits.row(row), logits.columns, 1, scratch);
        block.largest[row] = found.largest;
        block.sums[row] = found.sum;
        const Pack share = all(weight / found.sum);
        forEachPack(logits.columns, [&](std::int64_t i, auto part)
                                        HWY_ATTR { part.put(out + i, load(scratch + i) * share); });
    }
    return block;
}

/// The same for rows too short to fill a pack, so that a pack holds one class of several rows.
BlockExponentials softmaxByClass(const Matrix& logits, float weight, float* out, float* scratch) {
    BlockExponentials block{};
    const std::int64_t end = logits.columns * rowsInBlock;
    transpose(logits.data, logits.columns, scratch, rowsInBlock, logits.rows, logits.columns);
    for (std::int64_t row = 0; row < logits.rows; row += packWidth) {
        Pack most = load(scratch + row);
        for (std::int64_t i = row; i < end; i += rowsInBlock) {
            most = hn::Max(most, load(scratch + i));
        }
        Pack sum = all(0);
        for (std::int64_t i = row; i < end; i += rowsInBlock) {
            store(scratch + i, exponential(load(scratch + i) - most));
            sum += load(scratch + i);
        }
        const Pack share = all(weight) / sum;
        for (std::int64_t i = row; i < end; i += rowsInBlock) {
            store(scratch + i, load(scratch + i) * share);
        }
        store(block.largest.data() + row, most);
        store(block.sums.data() + row, sum);
    }
    transpose(scratch, rowsInBlock, out, logits.columns, logits.columns, logits.rows);
    return block;
}

} // namespace

double lossOfRows(const Matrix& logits, const std::int64_t* labels, float weight, const Share& rows,
                  const Matrix& gradient, Buffer& scratch) {
    const bool areFew = logits.columns < widestPack;
    float* const room = scratch.shaped(areFew ? rowsInBlock : 1, logits.columns).data;
    double loss = 0;
    for (std::int64_t first = rows.first; first < rows.end; first += rowsInBlock) {
        const Matrix own{logits.row(first), std::min(rowsInBlock, rows.end - first), logits.columns};
        const BlockExponentials block =
            (areFew ? softmaxByClass : softmaxByRow)(own, weight, gradient.row(first), room);
        // One logarithm does for many rows' sums, each of which lies between 1 and the classes.
        double product = 1;
        for (std::int64_t row = 0; row < own.rows; ++row) {
            gradient.row(first + row)[labels[first + row]] -= weight;
            loss += block.largest[row] - own.row(row)[labels[first + row]];
            product *= block.sums[row];
            if (product > 1e250) {
                loss += std::log(std::exchange(product, 1));
            }
        }
        loss += std::log(product);
    }
    return loss;
}

} // namespace lrlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lrlab {

HWY_EXPORT(lossOfRows);

double CrossEntropy::sumOver(const Matrix& logits, std::span<const std::int64_t> labels, float weight,
                             int threads) {
    gradient_ = gradientValues_.like(logits);
    scratch_.resize(threads);
    losses_.assign(threads, 0);
    inShares(threads, logits.rows, [&](const Share& rows) {
        losses_[rows.index] = HWY_DYNAMIC_DISPATCH(lossOfRows)(logits, labels.data(), weight, rows, gradient_,
                                                               scratch_[rows.index]);
    });
    return std::accumulate(losses_.begin(), losses_.end(), 0.0);
}

} // namespace lrlab
#endif
