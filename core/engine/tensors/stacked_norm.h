#pragma once

#include "core/engine/tensors/step_model.h"

namespace lrlab {

/// One parameter of all the runs in a stack: [run, output, input], or for a vector [run, 1, output].
struct StackedParameter {
    StackedParameter() = default;
    /// `leaf` is that of one such run.
    StackedParameter(const StepModel& stack, const at::Tensor& leaf);

    at::Tensor values;
    at::Tensor gradient;
    bool trains = false;
};

/// The norm after an MLP's layer, for a stack's values: [run, row, feature].
class StackedNorm {
public:
    /// It does nothing where the model has no norm of that number.
    StackedNorm(const StepModel& stack, const RunState& like, std::size_t number);

    /// In training, so batch norm moves its running statistics.
    at::Tensor operator()(const at::Tensor& values) const;

    /// Their values are autograd's leaves.
    std::vector<StackedParameter> trained() const;
    /// By a run's names for them, with a row for each run.
    const NamedTensors& buffers() const { return buffers_; }

private:
    std::string name_;
    StackedParameter gain_;
    StackedParameter bias_;
    NamedTensors buffers_;
};

} // namespace lrlab
