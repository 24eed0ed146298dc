#include "core/engine/optimizers/group_optimizer.h"

#include "core/engine/tensor_files.h"
#include "core/store/checkpoint.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/tensor.h>

namespace lrlab {

GroupOptimizer::GroupOptimizer(const Spec& options, Slice slice, Slots slots, bool needsRate)
    : slice_(std::move(slice)), options_(options), cadence_(options, needsRate), slots_(std::move(slots)) {
    if (cadence_.averages()) {
        slots_.push_back({"gradient_sum"});
    }
    Shape shape = slice_.weights.sizes().vec();
    shape.insert(shape.begin(), std::ssize(slots_));
    state_ = at::empty(shape, slice_.weights.options());
    rows_ = state_.unbind();
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        rows_[i].fill_(slots_[i].initial);
    }
}

Coefficients GroupOptimizer::next(Step step, const ChannelValues& values) {
    return cadence_.next(step, values, [this](const ChannelValues& now, UpdateCounts& counts) {
        return ruleCoefficients(now, counts);
    });
}

void GroupOptimizer::updateOnHost(const Coefficients& k) {
    if (cadence_.averages()) {
        rows_.back().add_(slice_.gradient);
    }
    if (k[Due] == 0) {
        return;
    }
    applyOnHost(cadence_.averages() ? rows_.back().div_(k[GradientCount]) : slice_.gradient, k);
    if (cadence_.averages()) {
        rows_.back().zero_();
    }
}

void GroupOptimizer::updateWithTensors(const at::Tensor& coefficients) {
    const TensorCoefficients k = coefficients.unbind();
    if (!cadence_.mayIdle()) {
        applyWithTensors(slice_.gradient, k);
        return;
    }
    if (cadence_.averages()) {
        rows_.back().add_(slice_.gradient);
    }
    // The same operations run at every step, and an idle one keeps nothing of them.
    const at::Tensor oldWeights = slice_.weights.clone();
    const at::Tensor oldState = state_.clone();
    applyWithTensors(cadence_.averages() ? rows_.back().div(k[GradientCount]) : slice_.gradient, k);
    if (cadence_.averages()) {
        rows_.back().zero_();
    }
    const at::Tensor due = k[Due].ne(0);
    slice_.weights.copy_(slice_.weights.where(due, oldWeights));
    state_.copy_(state_.where(due, oldState));
}

void GroupOptimizer::save(NamedTensors& checkpoint) const {
    const UpdateCounts& done = cadence_.counts;
    const at::Tensor counts =
        at::tensor({done.updates, done.updatesWithMomentum, done.gradientsSinceUpdate, done.momentumProduct},
                   at::kDouble);
    for (const Slice::Member& member : slice_.members) {
        checkpoint[optimizerKey(member.name, options_.kind(), countsSlot)] = counts;
        for (std::size_t i = 0; i < slots_.size(); ++i) {
            checkpoint[optimizerKey(member.name, options_.kind(), slots_[i].name)] = member.in(rows_[i]);
        }
    }
}

void GroupOptimizer::restore(const StoredTensors& checkpoint) {
    const auto load = [&](const Slice::Member& member, std::string_view slot, const at::Tensor& target) {
        const auto found = checkpoint.find(optimizerKey(member.name, options_.kind(), slot));
        if (found != checkpoint.end()) {
            copyStored(found->first, found->second, target);
        }
        return found != checkpoint.end();
    };
    const at::Tensor counts = at::empty({4}, at::kDouble);
    if (!load(slice_.members.front(), countsSlot, counts)) {
        return;
    }
    const auto* saved = counts.const_data_ptr<double>();
    cadence_.counts = {saved[0], saved[1], cadence_.averages() ? saved[2] : 0, saved[3]};
    for (const Slice::Member& member : slice_.members) {
        for (std::size_t i = 0; i < slots_.size(); ++i) {
            // A slot that only the new options call for starts afresh.
            load(member, slots_[i].name, member.in(rows_[i]));
        }
    }
}

} // namespace lrlab
