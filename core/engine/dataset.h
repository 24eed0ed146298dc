#pragma once

#include "core/tasks/task.h"

#include <ATen/core/Tensor.h>

namespace lrlab {

struct Batch {
    at::Tensor inputs;
    at::Tensor labels;
};

/// Standardised rows that stay on the device.
struct Dataset {
    Batch training;
    Batch validation;
};

Dataset loadDataset(const Spec& data, const DataInfo& info, c10::Device device);

/// The training batches of a run. They depend on the seed and the step alone.
class BatchOrder {
public:
    BatchOrder(const Task& task, const Spec& data, const DataInfo& info, Batch rows);

    /// One of the `accumulate` batches of a step.
    Batch batch(Step step, std::int64_t part);

private:
    at::Tensor orderOf(Step epoch) const;

    Batch rows_;
    std::uint64_t seed_;
    bool shuffle_;
    std::int64_t accumulate_;
    std::int64_t batchRows_;
    Step stepsPerEpoch_;
    Step epoch_ = -1;
    at::Tensor order_;
};

} // namespace lrlab
