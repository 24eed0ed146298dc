#include "core/engine/optimizers/fixed_batch.h"

#include "core/engine/gradient.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/zeros_like.h>
#include <c10/core/GradMode.h>
#include <torch/csrc/autograd/autograd.h>

namespace lrlab {
namespace {

template <class Pick> at::Tensor joined(const std::vector<at::Tensor>& tensors, const Pick& pick) {
    std::vector<at::Tensor> flat;
    flat.reserve(tensors.size());
    for (const at::Tensor& tensor : tensors) {
        flat.push_back(pick(tensor).reshape(-1));
    }
    return at::cat(flat);
}

/// The derivative of one number by the parameters, as a vector; 0 where it does not depend on them.
at::Tensor derivative(const at::Tensor& value, const std::vector<at::Tensor>& parameters, bool keepsGraph) {
    std::vector<at::Tensor> parts(parameters.size());
    if (value.requires_grad()) {
        parts = torch::autograd::grad({value}, parameters, {}, true, keepsGraph, true);
    }
    for (std::size_t i = 0; i < parts.size(); ++i) {
        parts[i] = parts[i].defined() ? parts[i] : at::zeros_like(parameters[i]);
    }
    return joined(parts, std::identity());
}

} // namespace

FixedBatch::FixedBatch(Objective& objective, const ModelState& state,
                       const std::vector<at::Tensor>& parameters, std::int64_t parts, double decay)
    : objective_(objective), state_(state), parameters_(parameters), parts_(parts), decay_(decay) {}

at::Tensor FixedBatch::position() const {
    return joined(parameters_, [](const at::Tensor& parameter) { return parameter.detach(); });
}

void FixedBatch::moveTo(const at::Tensor& position) {
    std::int64_t offset = 0;
    for (const at::Tensor& parameter : parameters_) {
        parameter.detach().copy_(position.narrow(0, offset, parameter.numel()).view_as(parameter));
        offset += parameter.numel();
    }
}

double FixedBatch::withPenalty(const at::Tensor& plainLoss) const {
    const auto loss = plainLoss.item<double>();
    return decay_ == 0 ? loss : loss + decay_ / 2 * position().square().sum().item<double>();
}

Evaluation<at::Tensor> FixedBatch::current(const at::Tensor& plainLoss) const {
    const at::Tensor gradient =
        joined(parameters_, [](const at::Tensor& parameter) { return parameter.grad(); });
    return {withPenalty(plainLoss), decay_ == 0 ? gradient : gradient.add_(position(), decay_)};
}

Evaluation<at::Tensor> FixedBatch::evaluate() {
    return current(computeGradient(objective_, state_, parts_, Pass::Repeat));
}

at::Tensor FixedBatch::meanLoss() {
    at::Tensor total;
    for (std::int64_t part = 0; part < parts_; ++part) {
        const at::Tensor share = objective_.loss(part, Pass::Repeat).div(parts_);
        total = part == 0 ? share : total.add(share);
    }
    return total;
}

double FixedBatch::lossAlone() {
    const c10::NoGradGuard noGradients;
    return withPenalty(meanLoss());
}

FixedBatch::HessianProduct FixedBatch::hessian() {
    if (parts_ > 1) {
        // A batch at a time, lest the passes of all of them be held at once.
        return [this](const at::Tensor& vector) {
            at::Tensor product = vector.mul(decay_);
            for (std::int64_t part = 0; part < parts_; ++part) {
                const at::Tensor gradient =
                    derivative(objective_.loss(part, Pass::Repeat).div(parts_), parameters_, true);
                product.add_(derivative(gradient.dot(vector), parameters_, false));
            }
            return product;
        };
    }
    return [this, gradient = derivative(meanLoss(), parameters_, true)](const at::Tensor& vector) {
        return derivative(gradient.dot(vector), parameters_, false).add_(vector, decay_);
    };
}

} // namespace lrlab
