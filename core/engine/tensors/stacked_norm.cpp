#include "core/engine/tensors/stacked_norm.h"

#include "core/models/kinds/layers.h"
#include "core/models/kinds/norm_constants.h"

#include <ATen/ops/batch_norm.h>
#include <ATen/ops/layer_norm.h>

namespace lrlab {

StackedParameter::StackedParameter(const StepModel& stack, const at::Tensor& leaf)
    : trains(leaf.requires_grad()) {
    const Shape shape{stack.weights.size(0), leaf.dim() == 1 ? 1 : leaf.size(0), leaf.size(-1)};
    values = stack.weights.narrow(1, leaf.storage_offset(), leaf.numel()).view(shape).detach();
    gradient = stack.gradient.narrow(1, leaf.storage_offset(), leaf.numel()).view(shape);
}

StackedNorm::StackedNorm(const StepModel& stack, const RunState& like, std::size_t number)
    : name_(normName(like.setup.task.model.text("norm"), number)) {
    if (const auto [gain, bias] = weightAndBias(like.state, name_); gain.defined()) {
        gain_ = {stack, gain};
        bias_ = {stack, bias};
        gain_.values.requires_grad_(gain_.trains);
        bias_.values.requires_grad_(bias_.trains);
    }
    for (const TensorInfo& buffer : like.info.model.buffers) {
        if (const at::Tensor& own = like.state[buffer.name]; buffer.name.starts_with(name_ + ".")) {
            buffers_[buffer.name] = own.new_zeros({stack.weights.size(0), own.numel()});
        }
    }
}

at::Tensor StackedNorm::operator()(const at::Tensor& values) const {
    if (!gain_.values.defined()) {
        return values;
    }
    if (buffers_.empty()) {
        return bias_.values.addcmul(at::layer_norm(values, values.size(2)), gain_.values);
    }
    buffers_.at(name_ + ".num_batches_tracked").add_(1);
    // Each feature of each run is a channel of one batch norm.
    const at::Tensor byRow = values.transpose(0, 1);
    const at::Tensor normal = at::batch_norm(
        byRow.flatten(1), {}, {}, buffers_.at(name_ + ".running_mean").flatten(),
        buffers_.at(name_ + ".running_var").flatten(), true, batchNormMomentum, normEpsilon, false);
    return bias_.values.addcmul(normal.view(byRow.sizes()).transpose(0, 1), gain_.values).contiguous();
}

std::vector<StackedParameter> StackedNorm::trained() const {
    std::vector<StackedParameter> found;
    std::ranges::copy_if(std::array{gain_, bias_}, std::back_inserter(found), &StackedParameter::trains);
    return found;
}

} // namespace lrlab
