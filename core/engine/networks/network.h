#pragma once

#include "core/engine/model_state.h"
#include "core/engine/networks/dropout.h"

namespace lrlab {

/// A step's batch may be evaluated again, and only the first time counts in running statistics.
enum class Pass : std::uint8_t { First, Repeat, Validation };

/// A built-in model's forward pass, for autograd. Every operation in it can be differentiated twice, and
/// recorded.
class Network {
public:
    virtual ~Network() = default;

    /// For each row, or for each place of each row of a text.
    virtual at::Tensor outputs(at::Tensor inputs, Pass pass, Dropout drop) const = 0;
};

/// An `mlp` or a `cnn`.
std::unique_ptr<Network> makeFeedForward(const Spec& model, const ModelState& state);
std::unique_ptr<Network> makeTransformer(const Spec& model, const ModelState& state);

using Activation = at::Tensor (*)(const at::Tensor&);

/// The one that the model's `activation` names, with PyTorch's defaults.
Activation activationOf(const Spec& model);

/// A layer's `weight` and `bias`. Each is undefined if the model lacks it.
DenseTensors weightAndBias(const ModelState& state, const std::string& layer);

} // namespace lrlab
