#include "core/engine/networks/network.h"

#include <ATen/ops/gelu.h>
#include <ATen/ops/leaky_relu.h>
#include <ATen/ops/silu.h>

namespace lrlab {

Activation activationOf(const Spec& model) {
    static const std::map<std::string, Activation> activations{
        {"relu", [](const at::Tensor& values) { return values.relu(); }},
        {"gelu", [](const at::Tensor& values) { return at::gelu(values); }},
        {"tanh", [](const at::Tensor& values) { return values.tanh(); }},
        {"silu", [](const at::Tensor& values) { return at::silu(values); }},
        {"sigmoid", [](const at::Tensor& values) { return values.sigmoid(); }},
        {"leaky_relu", [](const at::Tensor& values) { return at::leaky_relu(values); }}};
    return activations.at(model.text("activation"));
}

DenseTensors weightAndBias(const ModelState& state, const std::string& layer) {
    return {state.find(layer + ".weight"), state.find(layer + ".bias")};
}

} // namespace lrlab
