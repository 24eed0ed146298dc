#pragma once

#include "core/engine/run_state.h"

namespace lrlab {

/// Measures groups' gradients and updates in host memory.
class GroupProbe {
public:
    /// `run` must outlive it.
    explicit GroupProbe(const RunState& run);

    /// Once the step's gradient is there, and before it is clipped.
    void beforeUpdate(const GroupIndices& groups);
    void afterUpdate(const GroupIndices& groups, Step step, std::vector<GroupSample>& samples);

private:
    const RunState& run_;
    /// By group: its weights before the update, and its sums.
    std::vector<at::Tensor> before_;
    std::vector<GroupSums> sums_;
};

} // namespace lrlab
