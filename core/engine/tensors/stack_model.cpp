#include "core/engine/tensors/stacked_norm.h"

#include <ATen/ops/baddbmm.h>
#include <ATen/ops/bmm.h>
#include <ATen/ops/sum.h>
#include <ATen/ops/zeros.h>
#include <torch/csrc/autograd/autograd.h>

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
    StackModel(const RunState& like, std::int64_t rows)
        : examples_(like.data->training), activation_(activationOf(like.setup.task.model)),
          dropoutRate_(like.setup.task.model.number("dropout")), accumulate_(like.setup.task.accumulate) {
        weights = at::zeros({rows, like.state.weights().numel()}, like.state.weights().options());
        gradient = weights.clone();
        average = like.average ? weights.clone() : at::Tensor();
        for (const auto& [weight, bias] : denseLayersOf(like.state)) {
            layers_.push_back({{*this, weight}, {*this, bias}, {*this, like, layers_.size() + 1}});
        }
        for (const Updater::Separate& one : like.updater.separate()) {
            const at::Tensor& own = one.optimizer->slice().weights;
            optimizers_.push_back(makeWeightOptimizer(one.optimizer->options(),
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

    at::Tensor computeGradient(const at::Tensor& rows, const at::Tensor& dropoutKeys) override {
        const bool numeric = examples_.predicts() == Targets::Numbers;
        const std::int64_t perRow = numeric ? layers_.back().bias.values.size(2) : 1;
        const double share = 1 / static_cast<double>(accumulate_ * rows.size(2) * perRow);
        at::Tensor total;
        for (std::int64_t part = 0; part < accumulate_; ++part) {
            const at::Tensor chosen = rows.select(0, part % rows.size(0)).flatten();
            const Shape byRun{rows.size(1), rows.size(2), -1};
            const std::vector<Passage> passages =
                forward(examples_.inputs(chosen).view(byRun), {dropoutRate_, dropoutKeys, part});
            const auto [terms, slope] = (numeric ? squaredErrors : logChancesOfLabels)(
                passages.back().output, examples_.targets(chosen).view(byRun), share);
            total = part == 0 ? terms.sum({1, 2}) : total.add(terms.sum({1, 2}));
            backward(passages, slope, part > 0);
        }
        return total.mul(numeric ? share : -share);
    }

    void update(const at::Tensor& coefficients) override {
        std::vector<GroupOptimizer*> all;
        std::ranges::transform(optimizers_, std::back_inserter(all),
                               [](const auto& one) { return one.get(); });
        updateWithTensors(all, coefficients.unsqueeze(3));
    }

private:
    struct Layer {
        StackedParameter weight;
        StackedParameter bias;
        /// Of its output.
        StackedNorm norm;

        bool trains() const { return weight.trains || bias.trains || !norm.trained().empty(); }
    };
    /// A batch's way through one layer.
    struct Passage {
        at::Tensor input;
        at::Tensor sums;
        /// After the norm, the activation and dropout, which autograd follows from the sums.
        at::Tensor output;
    };

    template <class Copy> void forEachPair(const RunStates& runs, const Copy& copy) const {
        for (std::int64_t row = 0; row < std::ssize(runs); ++row) {
            copy(weights.select(0, row), runs[row]->state.weights());
            if (average.defined()) {
                copy(average.select(0, row), runs[row]->average.value().values());
            }
            for (const Layer& layer : layers_) {
                for (const auto& [name, stacked] : layer.norm.buffers()) {
                    const at::Tensor& own = runs[row]->state[name];
                    copy(stacked.select(0, row).view_as(own), own);
                }
            }
            for (std::size_t i = 0; i < optimizers_.size(); ++i) {
                copy(optimizers_[i]->state().select(1, row),
                     runs[row]->updater.separate()[i].optimizer->state());
            }
        }
    }

    std::vector<Passage> forward(at::Tensor input, Dropout drop) const {
        std::vector<Passage> passages;
        for (const Layer& layer : layers_) {
            const at::Tensor sums =
                at::baddbmm(layer.bias.values, input, layer.weight.values.transpose(1, 2));
            const bool isHead = &layer == &layers_.back();
            passages.push_back(
                {input, sums, isHead ? sums : drop(activation_(layer.norm(sums.requires_grad_())))});
            input = passages.back().output.detach();
        }
        return passages;
    }

    /// The products' gradients are written out, so that they land in the flat buffer with no copy.
    void backward(const std::vector<Passage>& passages, at::Tensor slope, bool adds) {
        const std::int64_t lowest = std::ranges::find_if(layers_, &Layer::trains) - layers_.begin();
        for (std::int64_t i = std::ssize(layers_) - 1; i >= lowest; --i) {
            auto& [weight, bias, norm] = layers_[i];
            if (i + 1 < std::ssize(layers_)) {
                slope = backToSums(passages[i], norm, at::bmm(slope, layers_[i + 1].weight.values), adds);
            }
            if (weight.trains) {
                weight.gradient.baddbmm_(slope.transpose(1, 2), passages[i].input, adds ? 1 : 0);
            }
            if (bias.trains && adds) {
                bias.gradient.add_(slope.sum(1, true));
            } else if (bias.trains) {
                at::sum_out(bias.gradient, slope, 1, true);
            }
        }
    }

    static at::Tensor backToSums(const Passage& passage, const StackedNorm& norm, const at::Tensor& slope,
                                 bool adds) {
        const std::vector<StackedParameter> trained = norm.trained();
        std::vector<at::Tensor> leaves;
        std::ranges::transform(trained, std::back_inserter(leaves), &StackedParameter::values);
        leaves.push_back(passage.sums);
        const std::vector<at::Tensor> gradients = torch::autograd::grad({passage.output}, leaves, {slope});
        for (std::size_t i = 0; i < trained.size(); ++i) {
            adds ? trained[i].gradient.add_(gradients[i]) : trained[i].gradient.copy_(gradients[i]);
        }
        return gradients.back();
    }

    Examples examples_;
    Activation activation_;
    double dropoutRate_;
    std::int64_t accumulate_;
    std::vector<Layer> layers_;
    std::vector<std::unique_ptr<GroupOptimizer>> optimizers_;
};

} // namespace

std::optional<StackShape> stackShapeOf(const RunState& run) {
    if (run.setup.task.model.kind().name != "mlp" || run.updater.isJoint()) {
        return std::nullopt;
    }
    StackShape shape{run.setup.task, run.data->training.identity(), {}, {}};
    shape.task.seed = 0;
    for (const GroupSetup& group : run.setup.groups) {
        shape.groups.push_back(group.parameters);
    }
    for (const Updater::Separate& one : run.updater.separate()) {
        if (reachOf(one.optimizer->options()) != Reach::EachWeight) {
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
