#pragma once

#include "core/protocol/messages.h"

#include <ATen/core/Tensor.h>

namespace lrlab {

using NamedTensors = std::map<std::string, at::Tensor>;

/// Neighbouring parameters in the flat buffers, with the padding after each.
struct Slice {
    struct Member {
        std::string name;
        Shape shape;
        std::int64_t offset = 0;

        std::int64_t size() const { return static_cast<std::int64_t>(valueCount(shape)); }
        /// Its part of a tensor that is laid out as the slice is.
        at::Tensor in(const at::Tensor& flat) const;
    };

    at::Tensor weights;
    at::Tensor gradient;
    std::vector<Member> members;

    /// The members from `first` up to `end`.
    Slice part(std::size_t first, std::size_t end) const;
};

/// A model's parameters and gradients, each in one flat buffer with a slice a group, and its buffers.
/// Starting weights depend only on the seed and each parameter's name, so regrouping changes no bit.
class ModelState {
public:
    /// Initialised from the seed. The groups must hold each parameter once.
    ModelState(const ModelLayout& layout, const std::vector<GroupSetup>& groups, std::int64_t seed,
               c10::Device device);

    /// A parameter or buffer. Parameters are autograd leaves whose gradients land in the flat buffer.
    const at::Tensor& operator[](const std::string& name) const { return tensors_.at(name); }
    /// Undefined if the model has none of that name.
    at::Tensor find(const std::string& name) const {
        return tensors_.contains(name) ? tensors_.at(name) : at::Tensor();
    }
    const NamedTensors& tensors() const { return tensors_; }

    const at::Tensor& weights() const { return weights_; }
    const at::Tensor& gradient() const { return gradient_; }
    std::size_t groupCount() const { return slices_.size(); }
    const Slice& slice(std::size_t group) const { return slices_[group]; }

private:
    at::Tensor weights_;
    at::Tensor gradient_;
    std::vector<Slice> slices_;
    NamedTensors tensors_;
};

struct DenseTensors {
    at::Tensor weight, bias;
};

/// From the input up.
std::vector<DenseTensors> denseLayersOf(const ModelState& state);

} // namespace lrlab
