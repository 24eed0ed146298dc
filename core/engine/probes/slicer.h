#pragma once

#include "core/engine/probes/probe_model.h"

namespace lrlab {

/// Draws up a `LossSlice` of a path, a point at a time.
class Slicer {
public:
    /// `path` has the flat weights at each of `steps`. `model` must outlive it.
    Slicer(ProbeModel& model, Numbers steps, const std::vector<at::Tensor>& path);

    /// False once the slice is whole.
    bool evaluateNext();
    const event::LossSlice& slice() const { return slice_; }

private:
    ProbeModel& model_;
    at::Tensor origin_;
    std::array<at::Tensor, 2> directions_;
    event::LossSlice slice_;
};

} // namespace lrlab
