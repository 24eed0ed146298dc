#include "core/engine/objective.h"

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

class Rosenbrock : public Objective {
public:
    explicit Rosenbrock(const ModelState& state) : x_(state["x"]), y_(state["y"]) {}

    at::Tensor loss(Step, std::int64_t, Pass) override {
        return x_.sub(1).square().add(y_.sub(x_.square()).square(), 100).sum();
    }
    Strings tracked() const override { return {"x", "y"}; }

private:
    at::Tensor x_;
    at::Tensor y_;
};

/// An `mlp` or a `cnn`: convolution blocks, if any, then dense layers.
class Classifier : public Objective {
public:
    Classifier(BatchOrder order, Batch validation, const ModelLayout& layout, const ModelState& state)
        : order_(std::move(order)), validation_(std::move(validation)),
          // As many rows as keep the activations near the cache.
          validationRows_(static_cast<std::int64_t>(std::clamp(2e6 / layout.activations, 1.0, 1000.0))) {
        for (int i = 1; state.tensors().contains(cat("conv", i, ".weight")); ++i) {
            const auto norm = [&](const char* name) { return state[cat("bn", i, ".", name)]; };
            blocks_.push_back({state[cat("conv", i, ".weight")], norm("weight"), norm("bias"),
                               norm("running_mean"), norm("running_var"), norm("num_batches_tracked")});
        }
        for (int i = 1; state.tensors().contains(cat("fc", i, ".weight")); ++i) {
            dense_.push_back({state[cat("fc", i, ".weight")], state[cat("fc", i, ".bias")]});
        }
    }

    at::Tensor loss(Step step, std::int64_t part, Pass pass) override {
        const Batch batch = order_.batch(step, part);
        return at::cross_entropy_loss(logits(batch.inputs, pass), batch.labels);
    }

    std::optional<Scores> validate() override {
        const c10::NoGradGuard noGradients;
        const std::int64_t rows = validation_.labels.size(0);
        const at::Tensor lossSum = at::zeros({}, validation_.inputs.options().dtype(at::kDouble));
        const at::Tensor correct = lossSum.clone();
        for (std::int64_t first = 0; first < rows; first += validationRows_) {
            const std::int64_t count = std::min(validationRows_, rows - first);
            const at::Tensor labels = validation_.labels.narrow(0, first, count);
            const at::Tensor scores = logits(validation_.inputs.narrow(0, first, count), Pass::Validation);
            lossSum.add_(at::cross_entropy_loss(scores, labels, {}, at::Reduction::Sum));
            correct.add_(scores.argmax(1).eq(labels).sum());
        }
        const auto total = static_cast<double>(rows);
        const double loss = lossSum.item<double>() / total;
        // The largest of some NaNs is no prediction.
        return Scores{loss, std::isnan(loss) ? loss : correct.item<double>() / total};
    }

private:
    struct Block {
        at::Tensor kernel, gain, bias, runningMean, runningVariance, batchesSeen;
    };
    struct Dense {
        at::Tensor weight, bias;
    };

    at::Tensor logits(at::Tensor values, Pass pass) const {
        // PyTorch's defaults for BatchNorm2d.
        constexpr double momentum = 0.1;
        constexpr double eps = 1e-5;
        for (const Block& block : blocks_) {
            // Pooling and oneDNN's convolutions are several times faster with channels last.
            values = at::conv2d(values.to(at::MemoryFormat::ChannelsLast), block.kernel, {}, 1, 1);
            const auto running = [&](const at::Tensor& statistic) {
                return pass == Pass::Repeat ? at::Tensor() : statistic;
            };
            values =
                at::batch_norm(values, block.gain, block.bias, running(block.runningMean),
                               running(block.runningVariance), pass != Pass::Validation, momentum, eps, true);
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

    BatchOrder order_;
    Batch validation_;
    std::int64_t validationRows_;
    std::vector<Block> blocks_;
    std::vector<Dense> dense_;
};

} // namespace

std::unique_ptr<Objective> makeObjective(const Task& task, const TaskInfo& info, const Dataset* data,
                                         const ModelState& state) {
    if (!task.data || !data) {
        return std::make_unique<Rosenbrock>(state);
    }
    return std::make_unique<Classifier>(BatchOrder(task, *task.data, info.data, data->training),
                                        data->validation, info.model, state);
}

} // namespace lrlab
