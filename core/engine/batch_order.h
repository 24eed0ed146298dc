#pragma once

#include "core/models/task.h"

#include <ATen/core/Tensor.h>

#include <span>

namespace lrlab {

/// Which training rows each step of a run takes. They depend on the seed and the step alone.
class BatchOrder {
public:
    /// The task must have data.
    BatchOrder(const Task& task, const DataInfo& info);

    std::int64_t batchRows() const { return batchRows_; }
    /// The step's `accumulate` batches, one after another. It is good until the next call.
    std::span<const std::int64_t> rows(Step step);
    /// The same in host memory, with a row for each batch.
    at::Tensor tensor(Step step);

private:
    std::uint64_t seed_;
    bool shuffle_;
    std::int64_t accumulate_;
    std::int64_t batchRows_;
    Step stepsPerEpoch_;
    std::int64_t dataRows_;
    Step epoch_ = -1;
    std::vector<std::int64_t> order_;
};

} // namespace lrlab
