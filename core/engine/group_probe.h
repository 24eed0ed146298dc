#pragma once

#include "core/engine/model_state.h"

namespace lrlab {

/// Measures each group's gradient and update at some of its updates. Which ones depends on the step alone, so
/// a resumed run measures the same.
class GroupProbe {
public:
    /// `setup` and `state` must outlive it. With `onHost`, the device must be the CPU.
    GroupProbe(const RunSetup& setup, const ModelState& state, bool onHost);

    /// Once the step's gradient is there, and before it is clipped.
    void beforeUpdate(Step step);
    void afterUpdate();
    /// The samples since the last call, without those of steps from `end` on.
    event::Statistics take(Step end);

private:
    bool isSampled(const GroupSetup& group, Step step) const;

    const RunSetup& setup_;
    const ModelState& state_;
    bool onHost_;
    /// Each group's weights before the update.
    std::vector<at::Tensor> before_;
    event::Statistics pending_;
    /// The sums of squares of each pending sample's gradient, weights and update.
    std::vector<std::array<double, 3>> hostSums_;
    std::vector<at::Tensor> deviceSums_;
    std::size_t firstOfStep_ = 0;
};

} // namespace lrlab
