#include "core/engine/objective.h"

#include "core/tasks/surface.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>

#include <algorithm>

namespace lrlab {
namespace {

/// A surface is evaluated on the host, by the code that draws it. Autograd gets the quadratic that touches it
/// there, whose value, gradient and Hessian are the surface's own.
class SurfaceObjective : public Objective {
public:
    SurfaceObjective(const Task& task, const ModelState& state)
        : surface_(task.model), seed_(task.seed), batches_(task.accumulate), x_(state["x"]), y_(state["y"]) {}

    void beginStep(Step step) override {
        noise_ = surface_.noiseAt(seed_, step, batches_);
        origin_ = position();
    }

    at::Tensor loss(std::int64_t, Pass) override {
        const Jet here = surface_.jetAt(position(), origin_, noise_);
        at::Tensor total = x_.new_full({1}, here.value);
        const at::Tensor dx = x_.sub(x_.detach());
        const at::Tensor dy = y_.sub(y_.detach());
        const auto add = [&](const at::Tensor& term, double factor) { total = total.add(term, factor); };
        add(dx, here.gradient.x);
        add(dy, here.gradient.y);
        add(dx.square(), here.xx / 2);
        add(dx.mul(dy), here.xy);
        add(dy.square(), here.yy / 2);
        return total.sum();
    }

    std::optional<double> gradientOnHost() override {
        const Jet here = surface_.jetAt(position(), origin_, noise_);
        // A frozen parameter has no part in the norm that is clipped.
        *x_.grad().data_ptr<double>() = x_.requires_grad() ? here.gradient.x : 0;
        *y_.grad().data_ptr<double>() = y_.requires_grad() ? here.gradient.y : 0;
        return here.value;
    }

    Strings tracked() const override { return {"x", "y"}; }

private:
    Vector2 position() const { return {x_.item<double>(), y_.item<double>()}; }

    Surface surface_;
    std::int64_t seed_;
    std::int64_t batches_;
    at::Tensor x_;
    at::Tensor y_;
    Vector2 noise_;
    Vector2 origin_;
};

/// An `mlp` or a `cnn`: convolution blocks, if any, then dense layers.
class Classifier : public Objective {
public:
    Classifier(Dataset data, const ModelLayout& layout, const ModelState& state)
        : data_(std::move(data)), blocks_(convBlocksOf(state)), dense_(denseLayersOf(state)),
          // As many rows as keep the activations near a CPU's cache, or a GPU busy.
          validationRows_(static_cast<std::int64_t>(std::clamp(2e6 / layout.activations, 1.0, 1000.0) *
                                                    (state.weights().is_cpu() ? 1 : 16))) {}

    at::Tensor loss(std::int64_t part, Pass pass) override {
        const at::Tensor rows = rows_.select(0, part);
        return at::cross_entropy_loss(logits(data_.training.inputs(rows), pass), data_.training.labels(rows));
    }

    std::optional<Scores> validate() override {
        const c10::NoGradGuard noGradients;
        const Examples& examples = data_.validation;
        const at::TensorOptions onDevice = dense_.front().weight.options();
        const at::Tensor lossSum = at::zeros({}, onDevice.dtype(at::kDouble));
        const at::Tensor correct = lossSum.clone();
        for (const at::Tensor& rows :
             at::arange(examples.count(), onDevice.dtype(at::kLong)).split(validationRows_)) {
            const at::Tensor labels = examples.labels(rows);
            const at::Tensor scores = logits(examples.inputs(rows), Pass::Validation);
            lossSum.add_(at::cross_entropy_loss(scores, labels, {}, at::Reduction::Sum));
            correct.add_(scores.argmax(1).eq(labels).sum());
        }
        return Scores::of(lossSum.item<double>(), correct.item<double>(), examples.count());
    }

    at::Tensor predict(const at::Tensor& inputs) override { return logits(inputs, Pass::Validation); }

private:
    at::Tensor logits(at::Tensor values, Pass pass) const {
        for (const ConvTensors& block : blocks_) {
            // Pooling and oneDNN's convolutions are several times faster with channels last.
            values = at::conv2d(values.to(at::MemoryFormat::ChannelsLast), block.kernel, {}, 1, 1);
            const auto running = [&](const at::Tensor& statistic) {
                return pass == Pass::Repeat ? at::Tensor() : statistic;
            };
            values = at::batch_norm(values, block.gain, block.bias, running(block.runningMean),
                                    running(block.runningVariance), pass != Pass::Validation,
                                    ConvTensors::momentum, ConvTensors::eps, true);
            // ReLU and max-pooling commute, and this order has a quarter of the work.
            values = at::max_pool2d(values, 2).relu();
            if (pass == Pass::First) {
                block.batchesSeen.add_(1);
            }
        }
        values = values.flatten(1);
        for (std::size_t i = 0; i < dense_.size(); ++i) {
            values = at::linear(i == 0 ? values : values.relu(), dense_[i].weight, dense_[i].bias);
        }
        return values;
    }

    Dataset data_;
    std::vector<ConvTensors> blocks_;
    std::vector<DenseTensors> dense_;
    std::int64_t validationRows_;
};

} // namespace

std::unique_ptr<Objective> makeObjective(const Task& task, const ModelLayout& layout, const Dataset* data,
                                         const ModelState& state) {
    if (!data) {
        return std::make_unique<SurfaceObjective>(task, state);
    }
    return std::make_unique<Classifier>(*data, layout, state);
}

} // namespace lrlab
