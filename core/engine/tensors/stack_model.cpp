#include "core/engine/tensors/step_model.h"
#include "core/models/kinds/layers.h"

#include <ATen/ops/baddbmm.h>
#include <ATen/ops/bmm.h>
#include <ATen/ops/sum.h>
#include <ATen/ops/threshold_backward.h>
#include <ATen/ops/zeros.h>

#include <algorithm>

namespace lrlab {
namespace {

/// What a loss sums, and the gradient by the outputs of a loss in which each term has that share.
using TermsAndSlope = std::pair<at::Tensor, at::Tensor>;

TermsAndSlope logChancesOfLabels(const at::Tensor& logits, const at::Tensor& labels, double share) {
    const at::Tensor logChances = logits.log_softmax(2);
    const at::Tensor ofLabels = logChances.gather(2, labels);
    return {ofLabels, logChances.exp().scatter_(2, labels, ofLabels.expm1()).mul_(share)};
}

TermsAndSlope squaredErrors(const at::Tensor& outputs, const at::Tensor& targets, double share) {
    const at::Tensor errors = outputs.sub(targets);
    return {errors.square(), errors.mul(2 * share)};
}

class StackModel final : public StepModel {
public:
    StackModel(const RunState& like, std::int64_t rows) : examples_(like.data->training) {
        weights = at::zeros({rows, like.state.weights().numel()}, like.state.weights().options());
        gradient = weights.clone();
        const auto stacked = [&](const at::Tensor& leaf) {
            const Shape shape{rows, leaf.dim() == 1 ? 1 : leaf.size(0), leaf.size(-1)};
            return Parameter{weights.narrow(1, leaf.storage_offset(), leaf.numel()).view(shape),
                             gradient.narrow(1, leaf.storage_offset(), leaf.numel()).view(shape),
                             leaf.requires_grad()};
        };
        for (const auto& [weight, bias] : denseLayersOf(like.state)) {
            layers_.push_back({stacked(weight), stacked(bias)});
        }
        for (const Updater::Separate& one : like.updater.separate()) {
            const at::Tensor& own = one.optimizer->slice().weights;
            optimizers_.push_back(makeRuleOptimizer(one.optimizer->options(),
                                                    {weights.narrow(1, own.storage_offset(), own.numel()),
                                                     gradient.narrow(1, own.storage_offset(), own.numel()),
                                                     {}}));
        }
    }

    void load(const RunStates& runs) override {
        forEachPair(runs, [](const at::Tensor& row, const at::Tensor& own) { row.copy_(own); });
    }

    void store(const RunStates& runs) const override {
        forEachPair(runs, [](const at::Tensor& row, const at::Tensor& own) { own.copy_(row); });
    }

    at::Tensor computeGradient(const at::Tensor& rows) override {
        const bool numeric = examples_.predicts() == Targets::Numbers;
        const std::int64_t perRow = numeric ? layers_.back().bias.values.size(2) : 1;
        const double share = 1 / static_cast<double>(rows.size(0) * rows.size(2) * perRow);
        at::Tensor total;
        for (std::int64_t part = 0; part < rows.size(0); ++part) {
            const at::Tensor chosen = rows.select(0, part).flatten();
            const Shape byRun{rows.size(1), rows.size(2), -1};
            std::vector<at::Tensor> inputs{examples_.inputs(chosen).view(byRun)};
            const auto [terms, slope] = (numeric ? squaredErrors : logChancesOfLabels)(
                forward(inputs), examples_.targets(chosen).view(byRun), share);
            total = part == 0 ? terms.sum({1, 2}) : total.add(terms.sum({1, 2}));
            backward(inputs, slope, part > 0);
        }
        return total.mul(numeric ? share : -share);
    }

    void update(const at::Tensor& coefficients) override {
        std::int64_t next = 0;
        for (const auto& optimizer : optimizers_) {
            optimizer->updateWithTensors(coefficients.select(0, next++).unsqueeze(2));
        }
    }

private:
    /// [run, output, input], or for a bias [run, 1, output].
    struct Parameter {
        at::Tensor values;
        at::Tensor gradient;
        bool trains;
    };
    struct Layer {
        Parameter weight;
        Parameter bias;
    };

    template <class Copy> void forEachPair(const RunStates& runs, const Copy& copy) const {
        for (std::int64_t row = 0; row < std::ssize(runs); ++row) {
            copy(weights.select(0, row), runs[row]->state.weights());
            for (std::size_t i = 0; i < optimizers_.size(); ++i) {
                copy(optimizers_[i]->state().select(1, row),
                     runs[row]->updater.separate()[i].optimizer->state());
            }
        }
    }

    /// Adds each later layer's input to `inputs`, and returns the outputs.
    at::Tensor forward(std::vector<at::Tensor>& inputs) const {
        const auto through = [&](const Layer& layer) {
            return at::baddbmm(layer.bias.values, inputs.back(), layer.weight.values.transpose(1, 2));
        };
        for (std::size_t i = 0; i + 1 < layers_.size(); ++i) {
            inputs.push_back(through(layers_[i]).relu_());
        }
        return through(layers_.back());
    }

    void backward(const std::vector<at::Tensor>& inputs, at::Tensor outputGradient, bool adds) {
        const auto trains = [](const Layer& layer) { return layer.weight.trains || layer.bias.trains; };
        const std::int64_t lowest = std::ranges::find_if(layers_, trains) - layers_.begin();
        for (std::int64_t i = std::ssize(layers_) - 1; i >= lowest; --i) {
            auto& [weight, bias] = layers_[i];
            if (weight.trains) {
                weight.gradient.baddbmm_(outputGradient.transpose(1, 2), inputs[i], adds ? 1 : 0);
            }
            if (bias.trains && adds) {
                bias.gradient.add_(outputGradient.sum(1, true));
            } else if (bias.trains) {
                at::sum_out(bias.gradient, outputGradient, 1, true);
            }
            if (i > lowest) {
                outputGradient = at::threshold_backward(at::bmm(outputGradient, weight.values), inputs[i], 0);
            }
        }
    }

    Examples examples_;
    std::vector<Layer> layers_;
    std::vector<std::unique_ptr<GroupOptimizer>> optimizers_;
};

} // namespace

std::optional<StackShape> stackShapeOf(const RunState& run) {
    if (!hasDefaultLayers(run.setup.task.model) || !run.info.model.buffers.empty() || run.updater.isJoint()) {
        return std::nullopt;
    }
    StackShape shape{run.setup.task, run.data->training.identity(), {}, {}};
    shape.task.seed = 0;
    for (const GroupSetup& group : run.setup.groups) {
        shape.groups.push_back(group.parameters);
    }
    for (const Updater::Separate& one : run.updater.separate()) {
        if (optimizerKind(one.optimizer->options()).traits.reach != Reach::EachWeight) {
            return std::nullopt;
        }
        const at::Tensor& weights = one.optimizer->slice().weights;
        shape.optimizers.push_back({one.optimizer->options(), weights.storage_offset(), weights.numel()});
    }
    return shape;
}

std::unique_ptr<StepModel> makeStackModel(const RunState& like, std::int64_t rows) {
    return std::make_unique<StackModel>(like, rows);
}

} // namespace lrlab
