#pragma once

#include "core/engine/model_state.h"
#include "core/optimizers/cadence.h"
#include "core/store/safetensors.h"

namespace lrlab {

/// A first-order optimizer and its state, bound to a slice of the flat buffers. This class does what all of
/// them share: idle steps, averaging and checkpoints. An update has two halves, since the optimizers of one
/// kind may pool sums between them.
class GroupOptimizer {
public:
    virtual ~GroupOptimizer() = default;

    /// The coefficients of the step. It is called once for each, in order.
    Coefficients next(Step step, const ChannelValues& values);
    /// Over host memory, in fused passes where the rule allows.
    void beginOnHost(const Coefficients& k, Terms<double>& pooled);
    void finishOnHost(const Terms<double>& pooled);
    /// The same update in tensor operations, with `k` on the tensors' device. For a slice of a stack of runs,
    /// each coefficient is a column. `pooled` starts undefined.
    void beginWithTensors(const at::Tensor& k, at::Tensor& pooled);
    void finishWithTensors(const at::Tensor& pooled);
    /// False when those two wait for the device.
    virtual bool canBeRecorded() const { return true; }

    const Spec& options() const { return options_; }
    const Slice& slice() const { return slice_; }
    /// A slot after another, each shaped as the slice's weights are. It is all that an element-wise rule
    /// keeps.
    const at::Tensor& state() const { return state_; }
    /// What is validated and saved in place of the slice's weights; undefined where they are themselves.
    const at::Tensor& result() const { return result_; }
    /// Its `RateEstimate` and `LargestEstimate`, as doubles; undefined unless it finds its own rate.
    const at::Tensor& estimates() const { return estimates_; }

    void save(NamedTensors& checkpoint) const;
    /// Takes what the checkpoint has for its members, whose counts there must be equal. False if it has
    /// nothing.
    bool restore(const StoredTensors& checkpoint);

protected:
    using TensorCoefficients = std::vector<at::Tensor>;

    /// `slots` are kept for each weight. `needsRate` is as `Cadence` takes it.
    GroupOptimizer(const Spec& options, Slice slice, Slots slots, bool needsRate, double firstEstimate);

    /// State for one parameter alone.
    at::Tensor addState(const Slice::Member& member, const Slot& slot);

    virtual Coefficients ruleCoefficients(const ChannelValues& values, UpdateCounts& counts) const = 0;
    virtual Terms<double> poolOnHost(const at::Tensor& /*gradient*/, const Coefficients&) { return {}; }
    virtual void applyOnHost(const at::Tensor& gradient, Coefficients& k, const Terms<double>& pooled) = 0;
    /// Undefined for a rule that pools nothing.
    virtual at::Tensor poolWithTensors(const at::Tensor& /*gradient*/, const TensorCoefficients&) {
        return {};
    }
    virtual void applyWithTensors(const at::Tensor& gradient, TensorCoefficients& k,
                                  const at::Tensor& pooled) = 0;

    Slice slice_;
    at::Tensor state_;
    /// The slots of `state_`. With `average`, a last one holds the sum of the gradients since the last
    /// update.
    std::vector<at::Tensor> rows_;

private:
    /// What the first half of an update hands to the second.
    struct Begun {
        Coefficients k{};
        TensorCoefficients tensorK;
        at::Tensor gradient;
        /// Copies of `changing_`, for a step that may be idle.
        std::vector<at::Tensor> before;
    };

    std::string keyOf(const Slice::Member& member, std::string_view slot) const;
    /// Those of `UpdateCounts` that its checkpoints have.
    std::int64_t savedCounts() const { return result_.defined() ? 6 : 4; }

    Spec options_;
    Cadence cadence_;
    at::Tensor result_;
    at::Tensor estimates_;
    /// All that an update writes to.
    std::vector<at::Tensor> changing_;
    /// Views of the state, by their keys in a checkpoint.
    NamedTensors saved_;
    Begun begun_;
};

/// The slice's members must all be such as the optimizer `takesAsMatrix`, or none of them.
std::unique_ptr<GroupOptimizer> makeGroupOptimizer(const Spec& options, const Slice& slice);
std::unique_ptr<GroupOptimizer> makeWeightOptimizer(const Spec& options, const Slice& slice);
std::unique_ptr<GroupOptimizer> makeMatrixOptimizer(const Spec& options, const Slice& slice);

/// One update of them all. `coefficients` have a row for each.
void updateWithTensors(const std::vector<GroupOptimizer*>& optimizers, const at::Tensor& coefficients);

} // namespace lrlab
