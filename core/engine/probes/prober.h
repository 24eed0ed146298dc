#pragma once

#include "core/engine/probes/lanczos.h"
#include "core/engine/probes/slicer.h"

#include <deque>

namespace lrlab {

/// Takes the measurements that a run's `Probes` ask for, in pieces so small that the engine goes on
/// answering.
class Prober {
public:
    /// `run` must outlive it, and hold still while this is busy.
    explicit Prober(const RunState& run);

    /// To be called after each block of steps.
    void follow(bool diverged);
    bool busy() const { return !due_.empty(); }
    /// Does one piece, and returns the result that it completes, if any.
    std::optional<Event> work();

private:
    enum class Chore : std::uint8_t { CatchUp, Boundary, Sharpness, Slice };

    void measureHere();
    event::Boundary boundary();
    std::optional<Event> workOnSharpness();
    std::optional<Event> workOnSlice();

    const RunState& run_;
    ProbeModel model_;
    std::deque<Chore> due_;
    /// The boundary's region, and its grid as the model takes it.
    Region region_;
    at::Tensor grid_;
    std::vector<at::Tensor> trained_;
    std::optional<FixedBatch> batch_;
    std::optional<Lanczos> lanczos_;
    /// The last eigenvector, from near which the next search starts.
    at::Tensor sharpest_;
    Numbers pathSteps_;
    std::vector<at::Tensor> path_;
    std::optional<Slicer> slicer_;
};

} // namespace lrlab
