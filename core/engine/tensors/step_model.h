#pragma once

#include "core/engine/run_state.h"

namespace lrlab {

using RunStates = std::vector<RunState*>;

/// The tensors that a step in tensor operations works on, for one run or for a stack of them. They stay where
/// they are, so that a recorded step can be replayed on them.
class StepModel {
public:
    virtual ~StepModel() = default;

    /// Takes the runs in, a row each, and hands them back after some steps.
    virtual void load(const RunStates&) {}
    virtual void store(const RunStates&) const {}

    /// `rows` are [different batch of the step, run, place in the batch], and the keys as `Dropout` takes
    /// them. Returns each run's loss.
    virtual at::Tensor computeGradient(const at::Tensor& rows, const at::Tensor& dropoutKeys) = 0;
    /// `coefficients` are [optimizer, coefficient, run].
    virtual void update(const at::Tensor& coefficients) = 0;

    /// Both laid out as a run's flat buffers are, with a row for each run.
    at::Tensor weights;
    at::Tensor gradient;
    /// The runs' `ema`; undefined without one.
    at::Tensor average;
};

/// Any one run, on its own tensors and through autograd. It is good until the run's optimizers change.
std::unique_ptr<StepModel> makeSoloModel(RunState& run);

/// What runs must share to be stacked. Their seeds, weights, curves and steps may differ.
struct StackShape {
    struct Optimizer {
        Spec options;
        /// In the flat buffers.
        std::int64_t offset = 0;
        std::int64_t length = 0;

        bool operator==(const Optimizer&) const = default;
    };

    Task task;
    /// The `identity` of the training rows, since a task's files can change.
    const void* examples = nullptr;
    std::vector<Strings> groups;
    std::vector<Optimizer> optimizers;

    bool operator==(const StackShape&) const = default;
};

/// Empty unless the run is of an MLP, and its present optimizers are element-wise.
std::optional<StackShape> stackShapeOf(const RunState& run);

/// Up to `rows` runs of the same shape as `like`, as batched products.
/// A stack outlives its runs, so an edit needs no new capture.
std::unique_ptr<StepModel> makeStackModel(const RunState& like, std::int64_t rows);

} // namespace lrlab
