#include "core/engine/networks/convolution.h"
#include "core/engine/networks/network.h"
#include "core/models/kinds/layers.h"
#include "core/models/kinds/norm_constants.h"

#include <ATen/ops/batch_norm.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/group_norm.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/max_pool2d.h>

namespace lrlab {
namespace {

/// Batch norm, layer norm or none, whichever the model has tensors for under that name.
class Norm {
public:
    Norm() = default;
    Norm(const ModelState& state, const std::string& name)
        : affine_(weightAndBias(state, name)), runningMean_(state.find(name + ".running_mean")),
          runningVariance_(state.find(name + ".running_var")),
          batchesSeen_(state.find(name + ".num_batches_tracked")) {}

    at::Tensor operator()(const at::Tensor& values, Pass pass) const {
        const auto& [gain, bias] = affine_;
        if (!gain.defined()) {
            return values;
        }
        if (!batchesSeen_.defined() && values.dim() == 2) {
            return at::layer_norm(values, gain.sizes(), gain, bias);
        }
        if (!batchesSeen_.defined()) {
            // LibTorch's backward pass crashes on a channels-last input that needs no gradient.
            return at::group_norm(values.requires_grad() ? values : values.contiguous(), 1, gain, bias);
        }
        if (pass == Pass::First) {
            batchesSeen_.add_(1);
        }
        const auto running = [&](const at::Tensor& statistic) {
            return pass == Pass::Repeat ? at::Tensor() : statistic;
        };
        return at::batch_norm(values, gain, bias, running(runningMean_), running(runningVariance_),
                              pass != Pass::Validation, batchNormMomentum, normEpsilon, true);
    }

private:
    DenseTensors affine_;
    at::Tensor runningMean_;
    at::Tensor runningVariance_;
    at::Tensor batchesSeen_;
};

at::Tensor convolved(const at::Tensor& images, const DenseTensors& kernel) {
    if (images.is_cpu()) {
        return at::conv2d(images, kernel.weight, kernel.bias, 1, 1);
    }
    const at::Tensor sums = convolvedForGpu(images, kernel.weight);
    return kernel.bias.defined() ? sums.add(kernel.bias.view({-1, 1, 1})) : sums;
}

/// Convolution blocks, if any, then dense layers.
class FeedForward final : public Network {
public:
    FeedForward(const Spec& model, const ModelState& state)
        : activation_(activationOf(model)), poolsFirst_(poolsFirst(model)),
          dropsInputs_(model.find("channels") != nullptr) {
        const auto normOf = [&](std::size_t number) {
            return Norm(state, normName(model.text("norm"), number));
        };
        for (std::size_t i = 1; state.tensors().contains(cat("conv", i, ".weight")); ++i) {
            blocks_.push_back({weightAndBias(state, cat("conv", i)), normOf(i)});
        }
        for (const DenseTensors& tensors : denseLayersOf(state)) {
            dense_.push_back({tensors, blocks_.empty() ? normOf(dense_.size() + 1) : Norm()});
        }
    }

    at::Tensor outputs(at::Tensor values, Pass pass, Dropout drop) const override {
        for (const auto& [kernel, norm] : blocks_) {
            // Pooling and oneDNN's convolutions are several times faster with channels last.
            values = norm(convolved(values.to(at::MemoryFormat::ChannelsLast), kernel), pass);
            values =
                poolsFirst_ ? activation_(at::max_pool2d(values, 2)) : at::max_pool2d(activation_(values), 2);
        }
        values = dropsInputs_ ? drop(values.flatten(1)) : values.flatten(1);
        for (const Layer& layer : dense_) {
            values = at::linear(values, layer.tensors.weight, layer.tensors.bias);
            if (&layer != &dense_.back()) {
                values = drop(activation_(layer.norm(values, pass)));
            }
        }
        return values;
    }

private:
    struct Layer {
        DenseTensors tensors;
        Norm norm;
    };

    Activation activation_;
    bool poolsFirst_;
    /// Those of the first dense layer, as a `cnn` does.
    bool dropsInputs_;
    std::vector<Layer> blocks_;
    std::vector<Layer> dense_;
};

} // namespace

std::unique_ptr<Network> makeFeedForward(const Spec& model, const ModelState& state) {
    return std::make_unique<FeedForward>(model, state);
}

} // namespace lrlab
