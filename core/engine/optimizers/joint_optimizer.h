#pragma once

#include "core/engine/optimizers/fixed_batch.h"
#include "core/optimizers/rule.h"
#include "core/store/safetensors.h"

namespace lrlab {

/// A second-order optimizer bound to the parameters that it trains, with its decay, interval and checkpoints.
class JointOptimizer {
public:
    /// `objective` and `state` must outlive it.
    JointOptimizer(Spec options, Strings names, Objective& objective, const ModelState& state,
                   std::int64_t parts);

    /// The model must hold the gradient of `loss`.
    void update(Step step, const ChannelValues& values, const at::Tensor& loss);

    void save(NamedTensors& checkpoint) const;
    /// Takes the checkpoint's state if that is of just these parameters.
    void restore(const StoredTensors& checkpoint);

private:
    using Method = SecondOrderMethod<FixedBatch>;

    std::string key(std::size_t parameter, std::string_view slot) const;
    std::vector<at::Tensor> storedVectors(const StoredTensors& checkpoint, const std::string& slot) const;

    Spec options_;
    /// Sorted, so that grouping cannot change the order of a sum.
    Strings names_;
    std::vector<at::Tensor> parameters_;
    Objective& objective_;
    const ModelState& state_;
    std::int64_t parts_;
    std::unique_ptr<Method> method_;
};

} // namespace lrlab
