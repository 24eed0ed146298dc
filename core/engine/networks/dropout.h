#pragma once

#include "core/engine/networks/dropout_mask.h"

#include <ATen/core/Tensor.h>

namespace lrlab {

/// The masks of one forward pass, in tensor operations. Each call is the next site's.
class Dropout {
public:
    /// It drops nothing.
    Dropout() = default;
    /// `keys` are on the device, where a recorded step finds them: [word of a `DropoutKey`, run]. `part` is
    /// one of the step's `accumulate` batches.
    Dropout(double rate, at::Tensor keys, std::int64_t part)
        : next_{rate}, keys_(std::move(keys)), part_(part) {}

    /// `values` are one run's after another.
    at::Tensor operator()(const at::Tensor& values);

private:
    DropoutSite next_;
    at::Tensor keys_;
    std::int64_t part_ = 0;
};

} // namespace lrlab
