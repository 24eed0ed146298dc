#include "core/engine/optimizers/group_optimizer.h"

#include "core/base/input_error.h"
#include "core/engine/tensor_files.h"
#include "core/optimizers/needs.h"
#include "core/store/checkpoint.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/full.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>

namespace lrlab {
namespace {

void startSlot(const at::Tensor& values, const Slot& slot, const at::Tensor& weights) {
    if (slot.start == Slot::Start::Weights) {
        values.copy_(weights);
        return;
    }
    values.fill_(slot.initial);
    if (slot.start == Slot::Start::Identity) {
        values.fill_diagonal_(1);
    }
}

} // namespace

GroupOptimizer::GroupOptimizer(const Spec& options, Slice slice, Slots slots, bool needsRate,
                               double firstEstimate)
    : slice_(std::move(slice)), options_(options), cadence_(options, needsRate) {
    if (cadence_.averages()) {
        slots.push_back({"gradient_sum"});
    }
    Shape shape = slice_.weights.sizes().vec();
    shape.insert(shape.begin(), std::ssize(slots));
    state_ = at::empty(shape, slice_.weights.options());
    rows_ = state_.unbind();
    changing_ = {slice_.weights, state_};
    for (std::size_t i = 0; i < slots.size(); ++i) {
        startSlot(rows_[i], slots[i], slice_.weights);
        result_ = slots[i].isResult ? rows_[i] : result_;
        for (const Slice::Member& member : slice_.members) {
            if (!slots[i].name.empty()) {
                saved_[keyOf(member, slots[i].name)] = member.in(rows_[i]);
            }
        }
    }
    if (optimizerKind(options).traits.findsOwnRate) {
        estimates_ =
            changing_.emplace_back(at::full({2}, firstEstimate, state_.options().dtype(at::kDouble)));
        for (const Slice::Member& member : slice_.members) {
            saved_[keyOf(member, "estimates")] = estimates_;
        }
    }
}

std::string GroupOptimizer::keyOf(const Slice::Member& member, std::string_view slot) const {
    return optimizerKey(member.name, options_.kind(), slot);
}

at::Tensor GroupOptimizer::addState(const Slice::Member& member, const Slot& slot) {
    const at::Tensor values = at::empty(slot.shape.empty() ? member.shape : slot.shape, state_.options());
    startSlot(values, slot, member.in(slice_.weights));
    return saved_[keyOf(member, slot.name)] = changing_.emplace_back(values);
}

Coefficients GroupOptimizer::next(Step step, const ChannelValues& values) {
    return cadence_.next(step, values, [this](const ChannelValues& now, UpdateCounts& counts) {
        return ruleCoefficients(now, counts);
    });
}

void GroupOptimizer::beginOnHost(const Coefficients& k, Terms<double>& pooled) {
    begun_.k = k;
    if (cadence_.averages()) {
        rows_.back().add_(slice_.gradient);
    }
    if (k[Due] == 0) {
        return;
    }
    if (estimates_.defined()) {
        std::copy_n(estimates_.const_data_ptr<double>(), 2, &begun_.k[RateEstimate]);
    }
    begun_.gradient = cadence_.averages() ? rows_.back().div_(k[GradientCount]) : slice_.gradient;
    const Terms<double> own = poolOnHost(begun_.gradient, begun_.k);
    pooled = {pooled[0] + own[0], pooled[1] + own[1]};
}

void GroupOptimizer::finishOnHost(const Terms<double>& pooled) {
    if (begun_.k[Due] == 0) {
        return;
    }
    applyOnHost(begun_.gradient, begun_.k, pooled);
    if (estimates_.defined()) {
        std::copy_n(&begun_.k[RateEstimate], 2, estimates_.data_ptr<double>());
    }
    if (cadence_.averages()) {
        rows_.back().zero_();
    }
}

void GroupOptimizer::beginWithTensors(const at::Tensor& k, at::Tensor& pooled) {
    TensorCoefficients& own = begun_.tensorK = k.unbind();
    if (estimates_.defined()) {
        std::ranges::move(estimates_.to(k.scalar_type(), false, true).unbind(), &own[RateEstimate]);
    }
    if (cadence_.averages()) {
        rows_.back().add_(slice_.gradient);
    }
    // The same operations run at every step, and an idle one keeps nothing of them.
    for (std::size_t i = 0; cadence_.mayIdle() && i < changing_.size(); ++i) {
        begun_.before.push_back(changing_[i].clone());
    }
    begun_.gradient = cadence_.averages() ? rows_.back().div(own[GradientCount]) : slice_.gradient;
    if (const at::Tensor sums = poolWithTensors(begun_.gradient, own); sums.defined()) {
        const at::Tensor ifDue = sums.masked_fill(own[Due].eq(0), 0);
        pooled = pooled.defined() ? pooled.add(ifDue) : ifDue;
    }
}

void GroupOptimizer::finishWithTensors(const at::Tensor& pooled) {
    Begun begun = std::exchange(begun_, {});
    applyWithTensors(begun.gradient, begun.tensorK, pooled);
    if (estimates_.defined()) {
        estimates_.copy_(at::stack({begun.tensorK[RateEstimate], begun.tensorK[LargestEstimate]}));
    }
    if (cadence_.averages()) {
        rows_.back().zero_();
    }
    if (cadence_.mayIdle()) {
        const at::Tensor due = begun.tensorK[Due].ne(0);
        for (std::size_t i = 0; i < changing_.size(); ++i) {
            changing_[i].copy_(changing_[i].where(due, begun.before[i]));
        }
    }
}

void GroupOptimizer::save(NamedTensors& checkpoint) const {
    const UpdateCounts& done = cadence_.counts;
    const at::Tensor counts = at::tensor({done.updates, done.updatesWithMomentum, done.gradientsSinceUpdate,
                                          done.momentumProduct, done.highestRate, done.weightOfSteps},
                                         at::kDouble);
    for (const Slice::Member& member : slice_.members) {
        checkpoint[keyOf(member, countsSlot)] = counts.narrow(0, 0, savedCounts());
    }
    checkpoint.insert(saved_.begin(), saved_.end());
}

bool GroupOptimizer::restore(const StoredTensors& checkpoint) {
    const auto load = [&](const std::string& key, const at::Tensor& target) {
        const auto found = checkpoint.find(key);
        if (found != checkpoint.end()) {
            copyStored(key, found->second, target);
        }
        return found != checkpoint.end();
    };
    const at::Tensor counts = at::zeros({6}, at::kDouble);
    const auto found = checkpoint.find(keyOf(slice_.members.front(), countsSlot));
    if (found == checkpoint.end()) {
        return false;
    }
    // The Python engine saves the last two only once it has updated.
    load(found->first, counts.narrow(0, 0, found->second.shape == Shape{4} ? 4 : savedCounts()));
    const auto* saved = counts.const_data_ptr<double>();
    cadence_.counts = {saved[0], saved[1], cadence_.averages() ? saved[2] : 0, saved[3], saved[4], saved[5]};
    // A slot that only the new options call for starts afresh.
    for (const auto& [key, values] : saved_) {
        load(key, values);
    }
    return true;
}

std::unique_ptr<GroupOptimizer> makeGroupOptimizer(const Spec& options, const Slice& slice) {
    const Slice::Member& first = slice.members.front();
    if (takesAsMatrix(options, first.shape)) {
        return makeMatrixOptimizer(options, slice);
    }
    if (optimizerKind(options).traits.onlyMatrices) {
        throw InputError("groups", cat(options.kind().label, " takes only matrices, and got ", first.name));
    }
    return makeWeightOptimizer(options, slice);
}

void updateWithTensors(const std::vector<GroupOptimizer*>& optimizers, const at::Tensor& coefficients) {
    std::map<const Kind*, at::Tensor> pools;
    for (std::int64_t row = 0; GroupOptimizer * optimizer : optimizers) {
        optimizer->beginWithTensors(coefficients.select(0, row++), pools[&optimizer->options().kind()]);
    }
    for (GroupOptimizer* optimizer : optimizers) {
        optimizer->finishWithTensors(pools[&optimizer->options().kind()]);
    }
}

} // namespace lrlab
