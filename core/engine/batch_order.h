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
    /// How many different batches a step has. One that takes more than the data holds goes round them again.
    std::int64_t batchesInStep() const { return batchesInStep_; }
    /// One of the step's `accumulate` batches. It is good until the next call.
    std::span<const std::int64_t> batch(Step step, std::int64_t part);
    /// The step's different batches in host memory, with a row for each.
    at::Tensor tensor(Step step);

private:
    std::uint64_t seed_;
    bool shuffle_;
    std::int64_t batchRows_;
    std::int64_t batchesInStep_;
    Step stepsPerEpoch_;
    std::int64_t dataRows_;
    Step epoch_ = -1;
    std::vector<std::int64_t> order_;
};

} // namespace lrlab
