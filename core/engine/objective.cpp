#include "core/engine/objective.h"

#include "core/base/input_error.h"
#include "core/models/surface.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/mse_loss.h>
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

/// A network's mean loss on its data: squared error for numbers, and otherwise cross-entropy.
class NetworkObjective : public Objective {
public:
    NetworkObjective(const Task& task, const TaskInfo& info, Dataset data, const ModelState& state)
        : data_(std::move(data)), numeric_(info.data.targets == Targets::Numbers),
          onDevice_(state.weights().options()),
          network_(info.data.targets == Targets::NextBytes ? makeTransformer(task.model, state)
                                                           : makeFeedForward(task.model, state)),
          dropoutRate_(task.model.number("dropout")),
          // As many rows as keep the activations near a CPU's cache, or a GPU busy.
          validationRows_(static_cast<std::int64_t>(std::clamp(2e6 / info.model.activations, 1.0, 1000.0) *
                                                    (state.weights().is_cpu() ? 1 : 16))) {}

    at::Tensor loss(std::int64_t part, Pass pass) override {
        const at::Tensor rows = rows_.select(0, part % rows_.size(0));
        return lossOf(network_->outputs(data_.training.inputs(rows), pass, {dropoutRate_, dropoutKey_, part}),
                      data_.training.targets(rows), at::Reduction::Mean);
    }

    void addScores(ScoreSums& sums) override {
        const Examples& examples = data_.validation;
        const c10::NoGradGuard noGradients;
        const std::int64_t end = std::min(sums.rows + validationRows_, examples.count());
        const at::Tensor rows = at::arange(std::exchange(sums.rows, end), end, onDevice_.dtype(at::kLong));
        const at::Tensor targets = examples.targets(rows);
        const at::Tensor outputs = predict(examples.inputs(rows));
        sums.loss += lossOf(outputs, targets, at::Reduction::Sum).item<double>();
        if (!numeric_) {
            sums.correct += outputs.argmax(1).eq(targets.flatten()).sum().item<double>();
            return;
        }
        const at::Tensor errors = outputs.sub(targets).to(at::kDouble);
        for (const auto& [terms, totals] :
             {std::pair(errors.square(), &sums.squares), {errors.abs(), &sums.sizes}}) {
            const at::Tensor byOutput = terms.sum(0).cpu();
            totals->resize(byOutput.numel());
            std::transform(totals->begin(), totals->end(), byOutput.const_data_ptr<double>(), totals->begin(),
                           std::plus());
        }
    }

    at::Tensor predict(const at::Tensor& inputs) override {
        return network_->outputs(inputs, Pass::Validation, {});
    }

private:
    at::Tensor lossOf(const at::Tensor& outputs, const at::Tensor& targets, std::int64_t reduction) const {
        return numeric_ ? at::mse_loss(outputs, targets, reduction)
                        : at::cross_entropy_loss(outputs, targets.flatten(), {}, reduction);
    }

    Dataset data_;
    bool numeric_;
    at::TensorOptions onDevice_;
    std::unique_ptr<Network> network_;
    double dropoutRate_;
    std::int64_t validationRows_;
};

} // namespace

std::unique_ptr<Objective> makeObjective(const Task& task, const TaskInfo& info, const Dataset* data,
                                         const ModelState& state) {
    if (!data) {
        return std::make_unique<SurfaceObjective>(task, state);
    }
    // A convolution's norm has an image's pixels to go by.
    if (!info.model.buffers.empty() && !task.model.find("channels") &&
        batchRows(*task.data, info.data) == 1) {
        throw InputError("model.norm", "batch norm needs at least 2 rows in a batch, and this data's have 1; "
                                       "use larger batches, or layer norm");
    }
    return std::make_unique<NetworkObjective>(task, info, *data, state);
}

} // namespace lrlab
