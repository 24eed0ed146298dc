#pragma once

#include "core/engine/model_state.h"
#include "core/store/safetensors.h"

#include <utility>

namespace lrlab {

/// The exponential moving average of a model's parameters, as `torch.optim.swa_utils` keeps it: the first
/// update copies them.
class WeightAverage {
public:
    /// `state` must outlive it.
    WeightAverage(const ModelState& state, double decay);

    /// Laid out as the model's flat weights are.
    const at::Tensor& values() const { return values_; }
    /// How far the next update moves it toward the weights. It is called once for each.
    double nextShare() { return std::exchange(hasBegun_, true) ? 1 - decay_ : 1; }
    void updateOnHost();

    void save(NamedTensors& checkpoint) const;
    /// From a checkpoint that has none, it starts afresh.
    void restore(const StoredTensors& checkpoint);

private:
    NamedTensors byKey() const;

    const ModelState& state_;
    double decay_;
    at::Tensor values_;
    bool hasBegun_ = false;
};

} // namespace lrlab
