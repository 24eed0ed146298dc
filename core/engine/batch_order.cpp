#include "core/engine/batch_order.h"

#include "core/base/random.h"

#include <ATen/ops/tensor.h>

#include <numeric>

namespace lrlab {

BatchOrder::BatchOrder(const Task& task, const DataInfo& info)
    : seed_(static_cast<std::uint64_t>(task.seed)), shuffle_(task.data->flag("shuffle")),
      batchRows_(lrlab::batchRows(*task.data, info)),
      batchesInStep_(std::min(task.accumulate, info.trainingRows / batchRows_)),
      stepsPerEpoch_(stepsPerEpoch(*task.data, info, task.accumulate)), dataRows_(info.trainingRows),
      order_(dataRows_) {}

std::span<const std::int64_t> BatchOrder::batch(Step step, std::int64_t part) {
    if (const Step epoch = shuffle_ ? step / stepsPerEpoch_ : 0; std::exchange(epoch_, epoch) != epoch) {
        std::iota(order_.begin(), order_.end(), 0);
        Random random(seed_, "batch order", static_cast<std::uint64_t>(epoch));
        for (std::size_t left = shuffle_ ? dataRows_ : 0; left > 1; --left) {
            std::swap(order_[left - 1], order_[random.below(left)]);
        }
    }
    return std::span(order_).subspan(
        (step % stepsPerEpoch_ * batchesInStep_ + part % batchesInStep_) * batchRows_, batchRows_);
}

at::Tensor BatchOrder::tensor(Step step) {
    // They follow one another.
    return at::tensor(at::IntArrayRef(batch(step, 0).data(), batchesInStep_ * batchRows_), at::kLong)
        .view({batchesInStep_, batchRows_});
}

} // namespace lrlab
