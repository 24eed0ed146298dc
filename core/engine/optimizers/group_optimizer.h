#pragma once

#include "core/engine/model_state.h"
#include "core/optimizers/cadence.h"
#include "core/store/safetensors.h"

namespace lrlab {

/// A first-order optimizer and its state, bound to a slice of the flat buffers. This class does what all of
/// them share: idle steps, averaging and checkpoints.
class GroupOptimizer {
public:
    virtual ~GroupOptimizer() = default;

    /// The coefficients of the step. It is called once for each, in order.
    Coefficients next(Step step, const ChannelValues& values);
    /// Over host memory, in one fused pass where the rule allows.
    void updateOnHost(const Coefficients& k);
    /// The same update in tensor operations, with `k` on the tensors' device. For a slice of a stack of runs,
    /// each coefficient is a column.
    void updateWithTensors(const at::Tensor& k);

    const Spec& options() const { return options_; }
    const Slice& slice() const { return slice_; }
    /// A slot after another, each shaped as the slice's weights are.
    const at::Tensor& state() const { return state_; }

    void save(NamedTensors& checkpoint) const;
    /// Takes what the checkpoint has for its members, whose counts there must be equal.
    void restore(const StoredTensors& checkpoint);

protected:
    using TensorCoefficients = std::vector<at::Tensor>;

    /// `needsRate` is as `Cadence` takes it.
    GroupOptimizer(const Spec& options, Slice slice, Slots slots, bool needsRate = false);

    virtual Coefficients ruleCoefficients(const ChannelValues& values, UpdateCounts& counts) const = 0;
    virtual void applyOnHost(const at::Tensor& gradient, const Coefficients& k) = 0;
    virtual void applyWithTensors(const at::Tensor& gradient, const TensorCoefficients& k) = 0;

    Slice slice_;
    at::Tensor state_;
    /// The slots of `state_`.
    std::vector<at::Tensor> rows_;

private:
    Spec options_;
    Cadence cadence_;
    /// With `average`, a last slot holds the sum of the gradients since the last update.
    Slots slots_;
};

std::unique_ptr<GroupOptimizer> makeRuleOptimizer(const Spec& options, const Slice& slice);
std::unique_ptr<GroupOptimizer> makeMuon(const Spec& options, const Slice& slice);

} // namespace lrlab
