#include "core/engine/networks/network.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/baddbmm.h>
#include <ATen/ops/full.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/linear.h>

#include <cmath>

namespace lrlab {
namespace {

at::Tensor through(const DenseTensors& layer, const at::Tensor& values) {
    return at::linear(values, layer.weight, layer.bias);
}

at::Tensor normalised(const DenseTensors& norm, const at::Tensor& values) {
    return at::layer_norm(values, norm.weight.sizes(), norm.weight, norm.bias);
}

class Transformer final : public Network {
public:
    Transformer(const Spec& model, const ModelState& state)
        : heads_(model.whole("heads")), normFirst_(model.flag("norm_first")),
          activation_(activationOf(model)), bytes_(state["bytes.weight"]), places_(state["places.weight"]),
          norm_(weightAndBias(state, "norm")), head_(weightAndBias(state, "head")),
          future_(at::full({places_.size(0), places_.size(0)}, -std::numeric_limits<float>::infinity(),
                           places_.options())
                      .triu_(1)) {
        for (std::int64_t i = 0; i < model.whole("depth"); ++i) {
            const std::string layer = cat("layers.", i, ".");
            const auto part = [&](const char* name) { return weightAndBias(state, layer + name); };
            layers_.push_back(
                {{state[layer + "self_attn.in_proj_weight"], state[layer + "self_attn.in_proj_bias"]},
                 part("self_attn.out_proj"),
                 part("linear1"),
                 part("linear2"),
                 part("norm1"),
                 part("norm2")});
        }
    }

    at::Tensor outputs(at::Tensor bytes, Pass, Dropout drop) const override {
        at::Tensor values = embedded(bytes).add(places_).flatten(0, 1);
        const auto addOn = [&](const DenseTensors& norm, const auto& branch) {
            values = normFirst_ ? values.add(drop(branch(normalised(norm, values))))
                                : normalised(norm, values.add(drop(branch(values))));
        };
        for (const Layer& layer : layers_) {
            addOn(layer.norm1, [&](const at::Tensor& inputs) { return attend(layer, inputs, drop); });
            addOn(layer.norm2, [&](const at::Tensor& inputs) {
                return through(layer.linear2, drop(activation_(through(layer.linear1, inputs))));
            });
        }
        return through(head_, normFirst_ ? normalised(norm_, values) : values);
    }

private:
    struct Layer {
        DenseTensors inward, outward, linear1, linear2, norm1, norm2;
    };

    /// As a product, since on a large card LibTorch sums an embedding's gradient in any order, and a seed
    /// would not repeat its run.
    at::Tensor embedded(const at::Tensor& bytes) const {
        const at::Tensor isEach = bytes.unsqueeze(2).eq(at::arange(bytes_.size(0), bytes.options()));
        return isEach.to(bytes_.scalar_type()).matmul(bytes_);
    }

    /// Written out, since LibTorch's fused attention has no second derivative and draws its own dropout.
    at::Tensor attend(const Layer& layer, const at::Tensor& values, Dropout& drop) const {
        const std::int64_t context = places_.size(0);
        const std::int64_t headWidth = places_.size(1) / heads_;
        // Queries, keys and values, each [row and head, place, feature].
        const std::vector<at::Tensor> parts = through(layer.inward, values)
                                                  .view({-1, context, 3, heads_, headWidth})
                                                  .permute({2, 0, 3, 1, 4})
                                                  .reshape({3, -1, context, headWidth})
                                                  .unbind();
        const at::Tensor scores = at::baddbmm(future_, parts[0], parts[1].transpose(1, 2), 1,
                                              1 / std::sqrt(static_cast<double>(headWidth)));
        const at::Tensor mixed = drop(scores.softmax(2)).bmm(parts[2]).view({-1, heads_, context, headWidth});
        return through(layer.outward, mixed.transpose(1, 2).reshape(values.sizes()));
    }

    std::int64_t heads_;
    bool normFirst_;
    Activation activation_;
    at::Tensor bytes_;
    at::Tensor places_;
    DenseTensors norm_;
    DenseTensors head_;
    /// Minus infinity where a place would look ahead, and 0 elsewhere.
    at::Tensor future_;
    std::vector<Layer> layers_;
};

} // namespace

std::unique_ptr<Network> makeTransformer(const Spec& model, const ModelState& state) {
    return std::make_unique<Transformer>(model, state);
}

} // namespace lrlab
