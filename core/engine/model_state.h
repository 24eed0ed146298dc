#pragma once

#include "core/protocol/messages.h"

#include <ATen/core/Tensor.h>

namespace lrlab {

/// A model's parameters and gradients, each in one flat buffer with a slice a group, and its buffers.
class ModelState {
public:
    struct Slice {
        at::Tensor weights;
        at::Tensor gradient;
    };

    /// Initialised from the seed. The groups must hold each parameter once.
    ModelState(const ModelLayout& layout, const std::vector<GroupSetup>& groups, std::int64_t seed,
               c10::Device device);

    /// A parameter or buffer. Parameters are autograd leaves whose gradients land in the flat buffer.
    const at::Tensor& operator[](const std::string& name) const { return tensors_.at(name); }
    const std::map<std::string, at::Tensor>& tensors() const { return tensors_; }

    const at::Tensor& gradient() const { return gradient_; }
    const Slice& slice(std::size_t group) const { return slices_[group]; }

private:
    at::Tensor weights_;
    at::Tensor gradient_;
    std::vector<Slice> slices_;
    std::map<std::string, at::Tensor> tensors_;
};

/// Replaces every tensor with that of the same name in a safetensors file. Throws InputError.
void loadWeights(const ModelState& state, const std::string& path);

/// A safetensors file that PyTorch's `load_state_dict` takes.
std::string weightsFile(const ModelState& state);

} // namespace lrlab
