#pragma once

#include "core/engine/model_state.h"
#include "core/optimizers/rule.h"

namespace lrlab {

/// An update rule and its state, bound to one group's slice of the flat buffers.
class GroupOptimizer {
public:
    virtual ~GroupOptimizer() = default;

    /// The coefficients of the next step; `values` is empty when the group is not due.
    virtual Coefficients next(const std::optional<PerChannel<double>>& values) = 0;
    /// One fused pass over host memory.
    virtual void updateOnHost(const Coefficients& k) = 0;
    /// The same update in tensor operations, with `k` on the tensors' device.
    virtual void updateWithTensors(const at::Tensor& k) = 0;
};

std::unique_ptr<GroupOptimizer> makeGroupOptimizer(const Spec& optimizer, const ModelState::Slice& slice);

} // namespace lrlab
