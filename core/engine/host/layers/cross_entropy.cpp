#include "core/engine/host/layers/cross_entropy.h"

#include <numeric>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/engine/host/layers/cross_entropy.cpp"
#include <hwy/foreach_target.h>

#include "core/engine/host/layers/packs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lrlab::HWY_NAMESPACE {

/// Logarithms are taken of a product of so many rows' sums, each of which lies between 1 and the classes.
constexpr std::int64_t rowsInLogarithm = 16;

double lossOfRows(const Matrix& logits, const std::int64_t* labels, float weight, const Share& rows,
                  const Matrix& gradient, float* scratch) {
    double loss = 0;
    double sums = 1;
    for (std::int64_t row = rows.first; row < rows.end; ++row) {
        const Exponentials found = exponentiate(logits.row(row), logits.columns, 1, scratch);
        float* const out = gradient.row(row);
        const Pack share = all(weight / found.sum);
        forEachPack(logits.columns, [&](std::int64_t i, auto part) HWY_ATTR {
            const auto isLabel = hn::Iota(floats, 0) == all(static_cast<float>(labels[row] - i));
            part.put(out + i, hn::MulSub(load(scratch + i), share, hn::IfThenElseZero(isLabel, all(weight))));
        });
        loss += found.largest - logits.row(row)[labels[row]];
        sums *= found.sum;
        if (row % rowsInLogarithm == 0) {
            loss += std::log(std::exchange(sums, 1));
        }
    }
    return loss + std::log(sums);
}

} // namespace lrlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lrlab {

HWY_EXPORT(lossOfRows);

double CrossEntropy::sumOver(const Matrix& logits, std::span<const std::int64_t> labels, float weight,
                             int threads) {
    gradient_ = gradientValues_.like(logits);
    const Matrix scratch = scratch_.shaped(threads, wholePacks(logits.columns));
    losses_.assign(threads, 0);
    inShares(threads, logits.rows, [&](const Share& rows) {
        losses_[rows.index] = HWY_DYNAMIC_DISPATCH(lossOfRows)(logits, labels.data(), weight, rows, gradient_,
                                                               scratch.row(rows.index));
    });
    return std::accumulate(losses_.begin(), losses_.end(), 0.0);
}

} // namespace lrlab
#endif
