#include "core/engine/group_probe.h"

#include "core/engine/vector_loop.h"

#include <ATen/ops/empty_like.h>
#include <ATen/ops/stack.h>

#include <cmath>
#include <numeric>

namespace lrlab {
namespace {

enum Sum : std::uint8_t { OfGradient, OfWeights, OfUpdate };

/// In doubles, since the squares of a starved layer's gradient are too small for floats. A slice's length is
/// a multiple of the lanes. Its padding, which an epsilon of 0 turns to NaN, does not count.
template <class Value> LRLAB_VECTOR_LOOP double sumOfSquares(std::int64_t count, const Value value) {
    constexpr std::int64_t width = 16;
    std::array<double, width> lanes{};
    for (std::int64_t first = 0; first < count; first += width) {
#pragma GCC unroll 1
        for (std::int64_t lane = 0; lane < width; ++lane) {
            const auto raw = value(first + lane);
            const double kept = std::isnan(raw) ? 0 : raw;
            lanes[lane] += kept * kept;
        }
    }
    return std::accumulate(lanes.begin(), lanes.end(), 0.0);
}

template <class Real> double hostSum(const at::Tensor& values, const at::Tensor* less) {
    const Real* first = values.const_data_ptr<Real>();
    if (!less) {
        return sumOfSquares(values.numel(), [first](std::int64_t i) { return first[i]; });
    }
    const Real* second = less->const_data_ptr<Real>();
    return sumOfSquares(values.numel(), [first, second](std::int64_t i) { return first[i] - second[i]; });
}

/// Of `values`, or of their difference from `less`.
double hostSum(const at::Tensor& values, const at::Tensor* less = nullptr) {
    return values.scalar_type() == at::kDouble ? hostSum<double>(values, less) : hostSum<float>(values, less);
}

} // namespace

GroupProbe::GroupProbe(const RunSetup& setup, const ModelState& state, bool onHost)
    : setup_(setup), state_(state), onHost_(onHost), before_(setup.groups.size()), pending_{setup.run, {}} {}

bool GroupProbe::isSampled(const GroupSetup& group, Step step) const {
    // A group that is not updated at every step is sampled at its first update after each mark.
    const Step interval = stageAt(group.stages, step).optimizer.whole("interval");
    return step >= group.thawsAt && (step + 1) % interval == 0 &&
           (step % setup_.statisticsEvery < interval || step - interval < group.thawsAt);
}

void GroupProbe::beforeUpdate(Step step) {
    firstOfStep_ = pending_.samples.size();
    for (std::size_t i = 0; setup_.statisticsEvery > 0 && i < setup_.groups.size(); ++i) {
        if (!isSampled(setup_.groups[i], step)) {
            continue;
        }
        const Slice& slice = state_.slice(i);
        if (!before_[i].defined()) {
            before_[i] = at::empty_like(slice.weights);
        }
        before_[i].copy_(slice.weights);
        pending_.samples.push_back({.step = step, .group = i});
        if (onHost_) {
            hostSums_.push_back({hostSum(slice.gradient), hostSum(slice.weights), 0});
        } else {
            deviceSums_.push_back(slice.gradient.to(at::kDouble).square().nansum());
        }
    }
}

void GroupProbe::afterUpdate() {
    for (std::size_t i = firstOfStep_; i < pending_.samples.size(); ++i) {
        const at::Tensor& before = before_[pending_.samples[i].group];
        const at::Tensor& after = state_.slice(pending_.samples[i].group).weights;
        if (onHost_) {
            hostSums_[i][OfUpdate] = hostSum(after, &before);
        } else {
            deviceSums_[i] = at::stack({deviceSums_[i], before.to(at::kDouble).square().nansum(),
                                        after.sub(before).to(at::kDouble).square().nansum()});
        }
    }
}

event::Statistics GroupProbe::take(Step end) {
    if (!deviceSums_.empty()) {
        const at::Tensor sums = at::stack(std::exchange(deviceSums_, {})).cpu();
        for (const auto* row = sums.const_data_ptr<double>(); std::ssize(hostSums_) < sums.size(0);
             row += 3) {
            hostSums_.push_back({row[OfGradient], row[OfWeights], row[OfUpdate]});
        }
    }
    event::Statistics taken = std::exchange(pending_, {setup_.run, {}});
    for (std::size_t i = 0; i < hostSums_.size(); ++i) {
        const auto& sums = hostSums_[i];
        taken.samples[i].gradientNorm = std::sqrt(sums[OfGradient]);
        taken.samples[i].updateRatio =
            sums[OfWeights] > 0 ? std::sqrt(sums[OfUpdate] / sums[OfWeights]) : std::nan("");
    }
    hostSums_.clear();
    std::erase_if(taken.samples, [&](const GroupSample& sample) { return sample.step >= end; });
    return taken;
}

} // namespace lrlab
